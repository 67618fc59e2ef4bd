"""The French words that the parser recognises."""

from workdoc_grammar.languages.language import Language

WORDS = Language(
    goal=r"objectifs?",
    invariants=r"invariants",
    steps=r"(?:[ée]tapes|t[âa]ches|plan)(?: d (?:impl[ée]mentation|ex[ée]cution|action)| de mise en œuvre)?"
    r"|implémentation|mise en œuvre|liste des t[âa]ches",
    risks=r"risques(?: et (?:att[ée]nuations?|mitigations?))?",
    unchanged=r"fichiers (?:inchangés|à ne pas (?:modifier|toucher))"
    r"|inchang[ée]e?s?|(?:[àa] )?ne pas (?:modifier|toucher|changer)|sans (?:changement|modification)s?",
    files=r"fichiers(?: à modifier| concernés| modifiés| impactés)?",
    decisions=r"décisions(?: prises| clés)?",
    verification=r"v[ée]rifications?",
    criteria=r"crit[èe]res d(?: acceptation|e succ[èe]s|e r[ée]ussite)",
    open_questions=r"(?:questions?|points|d[ée]cisions)"
    r" (?:ouverte?s?|en suspens|en attente|non r[ée]solue?s|[àa] (?:trancher|clarifier|prendre))"
    r"|questions pour \w+",
    work=r"[ée]tapes|t[âa]ches|modifications|impl[ée]mentation",
    later=r"plus tard|report[ée]e?s",
    step=r"[ée]tape|t[âa]che",
    phase=r"phase",
    not_work=r"exemple|sc[ée]nario|cas|exigence|risque|annexe|probl[èe]me",
    conjunction=r"et",
    not_begun=r"à faire|non commencée?|en attente",
    under_way=r"en cours",
    finished=r"terminé|terminée|faite?",
    dropped=r"ignoré|ignorée|annulée?",
    question=r"questions? ouvertes?",
    answer=r"r[ée]ponse|décision|résolution",
    status=r"statut|[ée]tat",
    options=r"choix",
    recommendation=r"recommandation",
    remark=r"hypoth[èe]ses?|risques?|remarques?",
    resolved=r"(?<!non )(?<!pas )(?<!être )(?:résolu|répondu|tranché|décidé|fermé)e?s?",
    done=r"confirmée?|validée?|faite?|clos",
    partly=r"partiellement (?:résolu|tranché)",
    undecided=r"ouverte?|en (?:attente|suspens)|[àa] (?:définir|décider|trancher|confirmer)",
    not_yet=r"à voir|en attente de|pas encore",
    no=r"non",
    none=r"(?:aucune?|rien)(?:(?! \w)| \w+(?=[.;])| (?:pour|à ce stade|question))|néant"
    r"|(?:il n['’]y a )?p(?:as|lus) de questions?"
    r"|toutes (?:\w+ ){0,6}(?:résolues|tranchées)",
    marks_resolved=r"Résolue",
    agreement=r"(?:je suis )?d['’]accord(?: avec (?:la|ta|votre) recommandation)?"
    r"|j['’]accepte|ça me va|comme recommandé",
    yes=r"oui",
    before_choice=r"(?:je (?:choisis|prends|préfère)|va pour) (?:l['’](?=option)|la )?",
    unsure=r"(?:ne )?sais pas|pas sûre?|aucune idée",
    other=r"autre(?: (?:veuillez|merci|précis|à précis|décri).*)?",
    after_choice=r"merci|s['’]il (?:te|vous) plaît",
)
