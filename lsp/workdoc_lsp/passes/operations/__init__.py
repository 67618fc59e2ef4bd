"""The operations that a backend may propose. Each one's fields are its schema, and its `apply` is its handler."""

from workdoc_lsp.passes.operations.amending import Amend
from workdoc_lsp.passes.operations.asking import Ask, Contradiction
from workdoc_lsp.passes.operations.comments import Remark, Respond
from workdoc_lsp.passes.operations.departures import Departure
from workdoc_lsp.passes.operations.forks import AddOption, Hold, Reopen, Reply, Settle, Supersede
from workdoc_lsp.passes.operations.notes import Note
from workdoc_lsp.passes.operations.operation import Operation
from workdoc_lsp.passes.operations.revising import Revise
from workdoc_lsp.passes.operations.steps import AddStep, EditStep, MoveStep

OPERATIONS: dict[str, type[Operation]] = {
    "settle": Settle,
    "reply": Reply,
    "hold": Hold,
    "reopen": Reopen,
    "supersede": Supersede,
    "ask": Ask,
    "contradiction": Contradiction,
    "note": Note,
    "add_step": AddStep,
    "edit_step": EditStep,
    "respond": Respond,
    "remark": Remark,
    "revise": Revise,
    "add_option": AddOption,
    "move_step": MoveStep,
    "amend": Amend,
    "departure": Departure,
}
