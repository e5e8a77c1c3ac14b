from playwright.sync_api import expect

from tests.authoring.steps import type_at_end


def test_an_author_opens_a_block_sees_a_fault_tries_a_question_and_saves(
    library_site, page, tmp_path
):
    site = library_site
    site.serve()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    ((pk,),) = site.query("SELECT id FROM courses_lesson WHERE code = 'ML01.4.2'")
    page.goto(f"{site.url}/admin/courses/lesson/{pk}/change/?block=three-points")
    page.get_by_label("Email").fill(site.admin_login[0])
    page.get_by_label("Password").fill(site.admin_login[1])
    page.get_by_role("button", name="Log in").click()

    text, preview = page.locator("#id_text"), page.frame_locator("iframe")
    asked = preview.locator("#three-points")
    expect(asked).to_be_in_viewport(timeout=30_000)
    selected = page.evaluate("ace.edit(document.querySelector('.ace_editor')).getSelectedText()")
    assert selected.startswith("::: {.question #three-points")

    for label, typed in {"Slope": "3/4", "Intercept": "1", "Mean squared error": "1/2"}.items():
        asked.get_by_role("textbox", name=label).fill(typed)
    asked.get_by_role("button", name="Check").click()
    expect(asked.locator(".part").first).to_contain_text("Not right")
    expect(asked.locator(".key")).to_contain_text("Slope: 0.5")

    source = text.input_value()
    line = source.count("\n") + 2
    type_at_end(page, "\n$\\nope$")
    expect(page.locator(".line-error")).to_have_count(1)
    expect(page.locator(".faults")).to_contain_text(f"Line {line}: the formula")
    expect(asked.get_by_role("textbox", name="Slope")).to_have_value("3/4")

    page.keyboard.press("Shift+Home")
    page.keyboard.insert_text("A closing thought.")
    figure = tmp_path / "my dot.svg"
    figure.write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    page.locator(".editor input[type=file]").set_input_files(figure)
    expect(page.locator(".faults")).to_contain_text("has no alt text")
    expect(preview.get_by_text("A closing thought.")).to_be_attached()

    page.locator("[name=_save]").click()
    expect(page.locator(".messagelist")).to_contain_text("changed successfully")
    *_, words, picture = site.call("lessons/ML01.4.2/").json()["blocks"]
    assert (words["html"], picture["type"]) == ("<p>A closing thought.</p>", "figure")
    assert errors == []
