"""Forms that never overwrite what someone else saved while they were open."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from django import forms

from courses.forms.merging import find_conflict, merge_texts


class StaffForm(forms.BaseForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            # After Back or a reload, a browser would put old text beside a new hidden version.
            # `staff-form.js` restores the two together.
            field.widget.attrs["autocomplete"] = "off"


class _HiddenBase(forms.HiddenInput):
    def __init__(self) -> None:
        super().__init__({"autocomplete": "off"})


class _HiddenBaseOfTicks(_HiddenBase):
    """The ids that were ticked, in one field."""

    def format_value(self, value: Any) -> str:
        return _join_ids(value)

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> list[str]:
        return str(data.get(name, "")).split()


def _join_ids(ids: Iterable[object] | None) -> str:
    return " ".join(sorted(map(str, ids or ())))


def _merge_ticks(base: str, mine: str, theirs: str) -> list[str]:
    """Merge two people's changes to a set of checkboxes.

    Each box is merged alone: none conflicts.
    """
    before, own, other = (set(ids.split()) for ids in (base, mine, theirs))
    return sorted((other | (own - before)) - (before - own))


class VersionedForm(StaffForm):
    """Before it validates, it merges what was typed with what is stored now.

    The page carries the values that it started from, in Django's hidden initial fields. A form that
    is shown again holds the merged values, and starts from the stored ones.
    """

    versioned_fields: tuple[str, ...] = ()
    # False for a form that has another way to `read_base` and `move_base`.
    carries_base_values = True

    def read_stored(self) -> Mapping[str, object]:
        """Lock what the form edits until the transaction ends, and return it as initial values."""
        raise NotImplementedError

    def read_base(self) -> Mapping[str, object]:
        """Return the values that the page started from."""
        return {name: self.data.get(self[name].html_initial_name) for name in self.versioned_fields}

    def move_base(self, data: dict[str, Any], stored: Mapping[str, str]) -> None:
        """Note in the form's data that it now starts from the stored values."""
        data |= {self[name].html_initial_name: value for name, value in stored.items()}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._conflicts: dict[str, str] = {}
        for name in self.versioned_fields:
            self.fields[name].show_hidden_initial = self.carries_base_values
            has_ticks = self._has_ticks(name)
            self.fields[name].hidden_widget = _HiddenBaseOfTicks if has_ticks else _HiddenBase

    def full_clean(self) -> None:
        if self.is_bound and self.versioned_fields:
            self._merge()
        super().full_clean()

    def clean(self) -> dict[str, Any] | None:
        """A subclass calls this first, and stores nothing if the form has errors."""
        for name, message in self._conflicts.items():
            # A field's own errors about the conflict markers would only mislead.
            self.errors.pop(name, None)
            self.add_error(name, message)
        return super().clean()

    def _has_ticks(self, name: str) -> bool:
        return isinstance(self.fields[name], forms.ModelMultipleChoiceField)

    def _merge(self) -> None:
        stored, base = self._as_typed(self.read_stored()), self._as_typed(self.read_base())
        typed = self._as_typed({name: self[name].data for name in self.versioned_fields})
        data: dict[str, Any] = dict(self.data.items())
        for name in self.versioned_fields:
            merge = _merge_ticks if self._has_ticks(name) else partial(self._merge_field, name)
            data[self.add_prefix(name)] = merge(base[name], typed[name], stored[name])
        self.move_base(data, stored)
        self.data = data

    def _merge_field(self, name: str, base: str, mine: str, theirs: str) -> str:
        field = self.fields[name]
        is_disputed = len({base, mine, theirs}) == 3
        merged = theirs if mine == base else mine
        if isinstance(field.widget, forms.Textarea):
            merged = merge_texts(base, mine, theirs) if is_disputed else merged
            if line := find_conflict(merged):
                self._conflicts[name] = (
                    f"Line {line}: someone else changed the same lines while you had this open. "
                    "Both versions are in the text. Keep what you want, and save again."
                )
        elif is_disputed:
            labels = {str(value): label for value, label in getattr(field.widget, "choices", ())}
            self._conflicts[name] = (
                f"Someone else changed this to “{labels.get(theirs, theirs)}” while you had it "
                "open. Save again to replace that with yours."
            )
        return merged

    def _as_typed(self, values: Mapping[str, object]) -> dict[str, str]:
        """Return values as the text that a browser would send for them."""
        texts = {}
        for name in self.versioned_fields:
            field = self.fields[name]
            value = field.prepare_value(values.get(name))
            if isinstance(field, forms.BooleanField):
                value = field.to_python(value)
            elif self._has_ticks(name) and not isinstance(value, str):
                value = _join_ids(value)
            texts[name] = "" if value is None else str(value).replace("\r\n", "\n")
        return texts
