"""Plans in each language that is recognised, and with its signs."""

import pytest

from support import fork
from workdoc_grammar.edits.questions import answer_question
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.detection import place_of, recognised

OPEN = "# Loans\n\n## Open questions\n\n"
# Steps; a step; open questions; none; answer; a question's column; status; open; resolved; agreement; B; unsure.
LANGUAGES = [
    "Tasks|Step 1: a|Open questions|None.|Answer|Question|Status|open|answered|I agree|go with B|not sure",
    "二、实施步骤|第一步：a|待确认问题清单|暂无。|回答|问题|状态|待定|已解决|同意。|选Ｂ吧|不确定",
    "実装手順|ステップ１：a|未解決の質問|特になし|回答|質問|状態|未定|確定|推奨どおりで|Bでお願いします|わかりません",
    "구현 단계|1단계: a|미해결 질문|없음|답변|질문|상태|미정|해결됨|동의합니다|B로 하겠습니다|잘 모르겠어요",
    "Pasos|Paso 1: a|Dudas pendientes|Ninguna por ahora.|"
    "Respuesta|Pregunta|Estado|abierta|resuelta|De acuerdo|la B|no sé",
    "Tarefas|Etapa 1: a|Questões em aberto|Nenhuma.|"
    "Resposta|Pergunta|Situação|pendente|resolvida|Concordo|opção B|não sei",
    "Aufgaben|Schritt 1: a|Offene Punkte|Keine.|Antwort|Frage|Stand|offen|geklärt|Einverstanden|B bitte|weiß nicht",
    "Étapes|Étape 1 : a|Questions ouvertes|Aucune.|"
    "Réponse|Question|Statut|ouverte|résolue|D’accord|oui, B|je ne sais pas",
]


def read(text, path="plans/a.md"):
    return recognised(parse(text), place_of(path))


def states(text, path="plans/a.md"):
    return [question.state for question in read(text, path).work.questions]


def steps(text, path="plans/a.md"):
    return [(step.number, step.title, step.state) for step in read(text, path).work.steps]


@pytest.mark.parametrize("words", LANGUAGES)
def test_each_language(words):
    work, step, asking, none, answer, question, status, is_open, resolved, agree, second, unsure = words.split("|")
    assert steps(f"## {work}\n\n1. Saw\n") == [("1", "Saw", "pending")]
    assert [title for _, title, _ in steps(f"### {step}\n")] == ["a"]
    assert states(f"## {asking}\n\n- {none}\n") == []
    assert states(f"## {asking}\n\n- One?\n- Two?\n  {answer}: 2\n- Three?\n  {answer}: {is_open}\n") == [
        "open",
        "settled",
        "open",
    ]
    table = f"| {status} | {question} |\n|-|-|\n| {is_open} | One |\n| {resolved} | Two |\n"
    assert states(table) == ["open", "settled"]
    plan = read(table)
    assert (
        states(answer_question(plan, plan.work.questions[0], "1").text.replace("**Answer:** 1", "")) == ["settled"] * 2
    )
    assert [parse(fork(1, said)).forks[0].choice.letter for said in (agree, second)] == ["A", "B"]
    assert states(f"{OPEN}- One?\n  **Answer:** {unsure}\n") == ["answered"]


@pytest.mark.parametrize(
    "said", ["不同意", "不选B", "A还是B？", "Bはやめて", "nicht B", "no, la B", "pas d'accord", "B 말고"]
)
def test_a_no_in_any_language_is_free_text(said):
    assert parse(fork(1, said)).forks[0].answer.kind == "free"


@pytest.mark.parametrize("item", ["Keine Migration nötig, klären", "无法确定上限", "Ninguna API cubre esto"])
def test_a_doubt_that_starts_like_none_is_a_question(item):
    assert states(f"{OPEN}- {item}\n") == ["open"]


@pytest.mark.parametrize("item", ["Ninguna bloqueante. Todo se cerró.", "Keine blockierenden.", "Aucune bloquante."])
def test_none_may_have_a_word_after_it(item):
    assert states(f"{OPEN}- {item}\n") == []


def test_a_fork_with_full_width_signs():
    [found] = parse("### ❗ １．存哪里？\n\nＡ、表\nＢ、文件\n\n**推荐：** Ｂ\n\n#### Input：同意\n").forks
    assert (found.number, found.title, found.choice.letter, found.choice.text) == (1, "存哪里？", "B", "文件")


@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f"])
def test_a_space_may_stand_before_the_colon_of_a_check(space):
    (step,) = read(f"## Étapes\n\n- [x] 1. Scier\n  - Verify{space}: `make`\n").work.steps
    assert [verify.text for verify in step.verifies] == ["`make`"]
