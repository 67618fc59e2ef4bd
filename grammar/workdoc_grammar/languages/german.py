"""The German words that the parser recognises."""

from workdoc_grammar.languages.language import Language

WORDS = Language(
    goal=r"ziele?",
    invariants=r"invarianten",
    steps=r"(?:umsetzungs|implementierungs|arbeits)?(?:schritte|plan)|aufgaben(?:liste)?|umsetzung|implementierung",
    risks=r"risiken(?: und (?:gegen)?massnahmen)?",
    unchanged=r"unveränderte? dateien|nicht zu ändernde dateien"
    r"|unverändert(?: lassen)?|bleib(?:t|en) unverändert|nicht (?:ändern|verändern|anfassen|bearbeiten)",
    files=r"(?:betroffene |geänderte |zu ändernde )?dateien",
    decisions=r"(?:getroffene |design ?)?entscheidungen",
    verification=r"verifi(?:kation|zierung)|überprüfung",
    criteria=r"(?:akzeptanz|abnahme|erfolgs)kriterien",
    open_questions=r"(?:offene|ungeklärte|ausstehende) (?:\w+ )?(?:\w*fragen?|punkte|entscheidungen)|klärungsbedarf"
    r"|noch zu (?:klären|entscheiden)|fragen an \w+",
    work=r"\w*schritte|aufgaben|phasen|änderungen|umsetzung",
    later=r"später|zurückgestellte?",
    step=r"schritt|aufgabe",
    phase=r"phase",
    not_work=r"variante|beispiel|szenario|fall|anforderung|risiko|anhang",
    conjunction=r"und",
    not_begun=r"offen|ausstehend|nicht begonnen",
    under_way=r"begonnen|in arbeit|in bearbeitung",
    finished=r"erledigt|fertig|abgeschlossen|umgesetzt",
    dropped=r"übersprungen|entfällt",
    question=r"(?:offene )?fragen?",
    answer=r"antwort|entscheidung|ergebnis",
    status=r"stand",
    options=r"optionen",
    recommendation=r"empfehlung",
    remark=r"annahmen?|risiko|hinweis",
    resolved=r"(?<!nicht )(?:geklärt|beantwortet|entschieden|gelöst|geschlossen)e?(?! werden)",
    done=r"erledigt|bestätigt",
    partly=r"teilweise (?:geklärt|beantwortet|entschieden|gelöst)",
    undecided=r"(?:noch )?(?:offen|unklar|ungeklärt|ausstehend|zu klären)",
    not_yet=r"steht noch aus|noch nicht|(?:ich )?muss erst|warte[nt]? auf",
    no=r"nein",
    none=r"(?:(?:aktuell|derzeit|es gibt) )?keine"
    r"(?:(?! \w)| \w+(?=[.;])| (?:\w+ ){0,2}(?:fragen|punkte|offenen?|bekannt|mehr))"
    r"|nichts(?! \w)|alle (?:\w+ ){0,6}(?:geklärt|beantwortet)",
    marks_resolved=r"Geklärt",
    agreement=r"(?:ich bin )?einverstanden|ich stimme zu|wie empfohlen|klingt gut",
    yes=r"ja",
    before_choice=r"(?:ich (?:nehme|wähle)|wir nehmen) (?:variante )?|variante ",
    unsure=r"wei(?:ß|ss) (?:ich |es )?(?:noch )?nicht|nicht sicher|unsicher|keine ahnung",
    other=r"(?:sonstiges|anderes?)(?: bitte .*)?",
    after_choice=r"bitte|danke|passt",
)
