"""The Spanish words that the parser recognises."""

from workdoc_grammar.languages.language import Language

WORDS = Language(
    goal=r"objetivos?",
    invariants=r"invariantes",
    steps=r"(?:pasos|tareas|plan)(?: de (?:implementaci[oó]n|ejecuci[oó]n|trabajo))?|implementaci[oó]n|lista de tareas",
    risks=r"riesgos(?: y mitigaci[oó]n(?:es)?)?",
    unchanged=r"(?:archivos|ficheros) (?:sin cambios|que no (?:se tocan|cambian|se modifican))"
    r"|sin cambios|no (?:tocar|modificar|cambiar|editar)",
    files=r"(?:archivos|ficheros)(?: a modificar| afectados| modificados)?",
    decisions=r"decisiones(?: tomadas| clave| de diseño)?",
    verification=r"verificaci[oó]n|validaci[oó]n",
    criteria=r"criterios de (?:aceptaci[oó]n|[ée]xito)",
    open_questions=r"(?:preguntas?|cuestiones|dudas|decisiones) (?:abiertas?|pendientes?|(?:sin|por) resolver)"
    r"|(?:puntos|temas) abiertos"
    r"|preguntas para \w+",
    work=r"pasos|tareas|fases|cambios|implementaci[oó]n",
    later=r"futur[oa]s?|aplazad[oa]s",
    step=r"paso|tarea",
    phase=r"fase",
    not_work=r"opci[oó]n|alternativa|ejemplo|escenario|caso|requisito|riesgo|anexo|problema",
    conjunction=r"y",
    not_begun=r"pendiente|sin empezar",
    under_way=r"en curso|en progreso",
    finished=r"hecho|hecha|completad[oa]|complet[oa]|terminad[oa]",
    dropped=r"omitido|omitida|cancelad[oa]",
    question=r"preguntas?|duda|cuesti[oó]n",
    answer=r"respuesta|decisi[oó]n|resoluci[oó]n",
    status=r"estado",
    options=r"opciones",
    recommendation=r"recomendaci[oó]n",
    remark=r"supuestos?|riesgos?|notas?",
    resolved=r"(?<!no )(?<!ser )(?:resuelt|respondid|decidid|cerrad)[oa]s?",
    done=r"confirmad[oa]|hech[oa]|aprobad[oa]",
    partly=r"parcialmente (?:resuelt|respondid|decidid)",
    undecided=r"pendiente|abiert[oa]|(?:por|sin|a) (?:definir|decidir|confirmar|resolver)",
    not_yet=r"pendiente de|(?:esperando|a la espera)|(?:aún|todavía) (?:no|sin)",
    no=r"no",
    none=r"(?:ningun[oa]|nada)(?:(?! \w)| \w+(?=[.;])| (?:por|pendiente|pregunta|duda))"
    r"|(?:no (?:hay|quedan)|sin) (?:preguntas|dudas|cuestiones)"
    r"|todas (?:\w+ ){0,6}resueltas",
    marks_resolved=r"Resuelta",
    agreement=r"(?:estoy )?de acuerdo(?: con (?:la|tu) recomendaci[oó]n)?|acepto(?: (?:la|tu) recomendaci[oó]n)?"
    r"|me parece bien",
    yes=r"sí|vale",
    before_choice=r"(?:(?:elijo|prefiero|vamos con) )(?:la )?(?:opci[oó]n )?|(?:la )?opci[oó]n |la ",
    unsure=r"no (?:lo )?sé|no estoy segur[oa]|ni idea",
    other=r"otr[oa](?: (?:por favor|describ|especifi).*)?",
    after_choice=r"por favor|gracias",
)
