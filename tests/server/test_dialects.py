PLAN = "# Lend books\n\n## Steps\n\n- [ ] Add a desk\n\n## Open questions\n\n1. How long?\n2. Who pays?\n"


def names(symbols):
    return " ".join(f"{symbol.name} {names(symbol.children or [])}" for symbol in symbols)


async def test_a_foreign_plan_is_served_and_starts_no_pass(editor):
    buffer = editor.open("PLAN.md", PLAN)
    outline = names(await buffer.symbols())
    assert "How long?" in outline
    assert "Add a desk" in outline
    assert [(found.code, found.range.start.line) for found in await buffer.diagnostics()] == [
        ("unanswered-fork", 8),
        ("unanswered-fork", 9),
    ]
    assert (await buffer.command("workdoc.nextInput", position={"line": 0, "character": 0}))["line"] == 9
    buffer.type("A week", after="How long?\n   - **Answer:** ")
    buffer.save()
    await editor.stays_quiet()
    assert len(editor.edits) == 1
