from urllib.parse import urlencode

import pytest

from tests.support.content import lesson, question


def test_search_finds_the_block_and_ranks_titles_first(publish, anyone):
    publish(
        lesson("T.1", "First.\n", "The Émigré's slope is steep. A slope, a slope."),
        lesson("T.2", "Prose.").replace("About T.2", "Slope"),
    )
    assert [hit["code"] for hit in anyone.all("search/?q=slope")] == ["T.2", "T.1"]
    (hit,) = anyone.all("search/?q=STEEP+émigré")
    assert hit["block"] == anyone.get("lessons/T.1/")["blocks"][1]["id"]
    assert hit["snippet"].startswith("The Émigré's slope")
    assert anyone.all("search/?q=") == anyone.all("search/?q=%25") == []


def test_search_sees_no_draft_solution_or_shut_lesson(publish, anyone):
    publish(
        lesson("T.1", question("q", solution="Zebra")),
        lesson("T.2", "Zebra", status="draft"),
        lesson("T.3", "Zebra", needs=["T.1"]),
        settings="locks: binding",
    )
    assert anyone.all("search/?q=zebra") == []


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\hat y_i = w x_i + b", "y\u0302ᵢ = wxᵢ + b"),
        (r"\frac{1}{n}\sum_{i=1}^n (y_i - \bar y)^2", "1/n ∑ᵢ₌₁ⁿ (yᵢ − y\u0304)²"),
        (r"\frac{a+b}{2n} < -\sqrt{x+1}", "(a+b)/(2n) < −√(x + 1)"),
        (r"\frac{\partial L}{\partial w}", "∂L/∂w"),
        (r"\operatorname{MSE}(w, b) \le e^{x+y} \sin x", "MSE(w, b) ≤ e^(x+y) sin x"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}^\top", "(1 2; 3 4)ᵀ"),
        (
            r"\begin{aligned} \overline{xy} &= 1 + 1 \\ &= 2 \end{aligned}",
            "x\u0305y\u0305 = 1 + 1 = 2",
        ),
        (r"\text{a <b> c}", "a <b> c"),
    ],
)
def test_a_snippet_shows_a_formula_as_readable_text(publish, anyone, tex, text):
    publish(lesson("T.1", f"Zebra ${tex}$."))
    assert [hit["snippet"] for hit in anyone.all("search/?q=zebra")] == [f"Zebra {text}."]


def test_search_finds_the_words_of_a_formula_but_not_its_tex_commands(publish, anyone):
    publish(lesson("T.1", r"So $\left(\text{zebra}\right)$."))
    assert [hit["snippet"] for hit in anyone.all("search/?q=zebra")] == ["So (zebra)."]
    assert anyone.all("search/?q=right") == []


def find(api, query):
    return [hit["code"] for hit in api.all(f"search/?{urlencode({'q': query})}")]


def test_a_word_is_found_however_either_side_spells_it(publish, anyone):
    cases = {
        r"The angle $2\theta x$.": ["θ", "theta", "Θ"],
        "A lambda of one.": ["λ"],
        "Hölder’s inequality.": ["hölder", "HOLDER", "Ho\u0308lder's"],
        "Optimization of the neighbors' center.": ["optimisation", "neighbour", "centred"],
        "We analysed colours.": ["analyze", "color"],
        "最小二乗法で直線を求める。": ["二乗", "直線 最小"],
        "Метод наименьших квадратов.": ["КВАДРАТОВ", "квадрат"],
        "الانحدار الخَطِّي": ["الخطي"],
        "न्यूनतम वर्ग": ["वर्ग"],
        "회귀분석은 쉽다": ["회귀"],
        "İstanbul, Straße, ｶﾀｶﾅ.": ["istanbul", "STRASSE", "カタカナ"],
        r"Follow $-\nabla f$ from 1e5.": ["∇", "1e5"],
        "Derivatives.": ["what is a derivative?", "derivat", "deri"],
        question("q", prompt="How tall is the giraffe?"): ["giraffes"],
    }
    publish(*(lesson(f"T.{at}", text) for at, text in enumerate(cases)))
    for at, queries in enumerate(cases.values()):
        assert {query: find(anyone, query) for query in queries} == {
            query: [f"T.{at}"] for query in queries
        }
    assert anyone.all("search/?q=derivat")[0]["snippet"] == "Derivatives."
    for query in ("乗二", 'a" OR "b', "NEAR(x*", "'; --", "!:*&|", "\\", '""'):
        assert find(anyone, query) == []


def test_a_block_with_the_word_as_typed_wins_over_another_form_of_it(publish, anyone):
    publish(lesson("T.1", "Many words.\n", "One word."))
    assert anyone.all("search/?q=word")[0]["snippet"] == "One word."


def test_quotation_marks_ask_for_words_side_by_side(publish, anyone):
    publish(lesson("T.1", "A rule for a chain, a chain."), lesson("T.2", "Use the chain rule."))
    assert find(anyone, '"chain rule"') == find(anyone, "“chain rules”") == ["T.2"]
    assert find(anyone, "chain rule") == ["T.2", "T.1"]


def test_every_lesson_is_searched_and_an_edit_shows_at_once(publish, anyone):
    publish(*(lesson(f"T.{at}", "Plain.") for at in range(110)), lesson("T.999", "Hölder."))
    assert find(anyone, "Hölder") == ["T.999"]
    publish(lesson("T.999", "Minkowski."))
    assert (find(anyone, "Hölder"), find(anyone, "minkowski")) == ([], ["T.999"])
    publish(lesson("T.999", "Minkowski.", status="retired"))
    assert find(anyone, "minkowski") == []


def test_the_lesson_that_defines_a_term_comes_first(library, anyone):
    first = {
        "second derivative": "M04.4",
        "residual": "ML01.4.1",
        "what is a residual?": "ML01.4.1",
        '"chain rule"': "M04.3",
        "derivative": "M04.3",
        "partial derivatives": "M04.10",
        "optimisation": "M04.4",
        "ML01.4.3": "ML01.4.3",
    }
    assert {query: find(anyone, query)[0] for query in first} == first
    assert "The second derivative" in anyone.all("search/?q=second+derivative")[0]["snippet"]


def test_a_snippet_of_a_script_without_spaces_shows_the_word(publish, anyone):
    publish(lesson("T.1", "あ" * 300 + "直線" + "い" * 300))
    (hit,) = anyone.all("search/?q=%E7%9B%B4%E7%B7%9A")
    assert "あ直線い" in hit["snippet"]
