"""The English words that the parser recognises."""

from workdoc_grammar.languages.language import Language

_LEFT = (
    r"(?:unchanged|untouched|alone|no changes?"
    r"|(?:not|don t|won t) (?:to )?(?:be )?(?:changed?|touch(?:ed)?|modif(?:y|ied)|edit(?:ed)?))"
)

WORDS = Language(
    goal=r"goals?",
    invariants=r"invariants?",
    steps=r"(?:implementation |execution |work )?(?:steps|tasks|plan)|implementation|to ?dos?|task list"
    r"|step by step(?: implementation| plan| changes)*"
    r"|(?:task|work) breakdown|implementation (?:order|sequence|phases|checklist)|tasks subtasks",
    risks=r"(?:key |known )?risks?(?: (?:and )?mitigations?)?",
    unchanged=r"(?:files? )?(?:(?:to|that|which|will|must|should|do|stays?|remains?|leave|left|keep) ){0,3}"
    rf"{_LEFT}(?: files?)?|files to leave|read only(?: files)?",
    files=r"(?:(?:affected|changed|critical|modified|new) )?files"
    r"(?: (?:to (?:be )?)?(?:chang|modif|creat|edit|touch|affect|add|delet)\w*"
    r"(?: (?:or |and )?(?:chang|modif|creat)\w*)?)?",
    decisions=r"(?:(?:key|design|locked|assumed|recorded) )*decisions(?: made| taken)?(?: locked.*| assumed.*)?"
    r"|decision log",
    verification=r"(?:(?:final|manual|automated|end to end|overall) )?(?:verification|validation)"
    r"(?: plan| steps| commands| checklist| and (?:acceptance|testing))?|(?:how to )?verify|test plan|checks",
    criteria=r"(?:\w+ )?(?:acceptance|success|exit|completion|done) (?:criteria|checks|checklist|tests)"
    r"(?: check\w*)?|acceptance|success metrics|quality gates?|final checklist|definition of done"
    r"|(?:done|complete) (?:when|means)|(?:\w+ )?(?:test|testing|qa) checklist|manual (?:tests|testing|qa)",
    open_questions=r"(?:open(?! ended)|unresolved|outstanding|remaining|pending|unanswered|clarifying|clarification)"
    r" (?:\w+ ){0,2}?(?:questions?|decisions)|questions (?:for|to) \w+|decisions (?:needed|required|to make)",
    work=r"steps|tasks?|plan|changes?|implementation|phases|milestones|action items|work items|fixes|approach"
    r"|rollout|roadmap|sequence|execution",
    later=r"deferred|future|later|follow ups?|out of scope|non ?blocking|post (?:mvp|launch|v1)",
    step=r"step|task",
    phase=r"phase|stage|milestone",
    not_work=r"option|alternative|approach|variant|decision|risk|assumption|example|scenario|case|requirement|story|goal"
    r"|appendix|annex|figure|table|version|revision|rev|test|problem|cause|hypothesis|finding|session|attempt|round"
    r"|chapter|section|level|rule|principle|property|pattern|flow|journey|persona|note|error"
    r"|rollback|testing|verification|next|current|existing|previous|reproduc\w+|log|history|summary|considered",
    conjunction=r"and",
    not_begun=r"pending|not (?:yet )?(?:started|begun|done)|to ?do|planned|open|blocked|ready|deferred",
    under_way=r"in progress|in[_-]progress|started|ongoing|doing|wip|partial(?:ly \w+)?|in review",
    finished=r"done|completed?|finished|implemented|shipped|merged|landed",
    dropped=r"skipped|cancell?ed|dropped|won['’]t do",
    question=r"(?:open )?questions?",
    answer=r"answer|ans|decision|decided|resolution|resolved|response|outcome",
    status=r"status|state",
    options=r"options|choices",
    recommendation=r"(?:my )?recommend(?:ation|ed)(?: option)?",
    remark=r"assumptions?|assumed|risks?|notes?|mitigations?|constraints?|dependency",
    resolved=r"(?<!be )(?<!not )(?:resolved|answered|closed|decided|settled)(?! (?:before|later)\b)",
    done=r"confirmed|done|accepted|agreed|approved|completed?",
    partly=r"(?:partially|partly|mostly|most|some|when|once|until|not(?: yet)?) (?:resolved|decided|answered)",
    undecided=r"tbd|todo|undecided|unresolved|to be \w+|your answer(?: here)?|pending(?: \w+){0,2}|open|unknown",
    not_yet=r"not (?:\w+ ){0,2}yet|not (?:made|decided)|fill (?:this )?in(?!\s*\w)"
    r"|(?:still )?(?:waiting (?:on|for)|awaiting|(?:needed|due) (?:by|before|from))",
    no=r"no",
    none=r"none(?! of)|n/?a|nothing(?! of)|tbd|no (?:\w+ ){0,3}(?:questions?|decisions?|issues|items)"
    r"|there are (?:currently )?no|all (?:\w+ ){0,6}(?:resolved|answered|addressed|settled)",
    marks_resolved=r"Resolved",
    agreement=r"(?:i |we )?(?:agree|accept)(?:d|ed)?(?:(?: with)? (?:the|your) recommendation)?"
    r"|(?:go with|take) (?:the|your) recommendation|as recommended|lgtm|sgtm|(?:sounds|looks) good(?: to me)?",
    yes=r"yes|yeah|yea|yep|yup|ok|okay|sure|fine|alright|right|definitely",
    before_choice=r"(?:let['’]s |i(?:['’]ll|['’]d)? |we(?:['’]ll)? )?(?:go with|choose|pick|take|prefer) ",
    unsure=r"not (?:really |quite |too )?(?:sure|certain)|unsure|no (?:idea|clue)|dunno|idk"
    r"|(?:i|we) (?:do ?n['’]?o?t know|can(?:['’]?t|not) (?:say|decide|tell))"
    r"|ha(?:ve|s) ?n['’]?o?t (?:yet )?decided|decide (?:\w+ )?later|let me (?:think|check|ask)"
    r"|^\W*(?:(?:i |we )?(?:still )?(?:need|have) to (?:ask|check|think)|(?:still )?checking with|maybe|perhaps)",
    other=r"(?:other|something else)(?: (?:please )?(?:describe|specify|explain)\b.*)?",
    considerations=r"(?:further|open) considerations",
    leaning=r"(?:i |we )?(?:recommend|suggest|propos|lean|assum|prefer)\w*|likely|probably|default"
    r"|if|depends|needs?|ask|check|confirm|verify|investigate|decide|defer\w*",
    after_choice=r"(?:is|sounds|looks|seems) (?:fine|good|great|ok|okay|right|best|better)|works|it is|then"
    r"|this one|(?:for|by|to) me|please|pls|thanks|thank you|thx|ty|cheers",
)
