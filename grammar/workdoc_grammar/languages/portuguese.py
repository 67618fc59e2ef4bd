"""The Portuguese words that the parser recognises."""

from workdoc_grammar.languages.language import Language

WORDS = Language(
    goal=r"objec?tivos?",
    invariants=r"invariantes",
    steps=r"(?:passos|etapas|tarefas|plano)(?: de (?:implementa[çc][ãa]o|execu[çc][ãa]o))?|implementa[çc][ãa]o"
    r"|lista de tarefas",
    risks=r"riscos(?: e mitiga[çc](?:[ãa]o|[õo]es))?",
    unchanged=r"(?:arquivos|ficheiros) (?:inalterados|sem altera[çc][õo]es|que n[ãa]o mudam)"
    r"|inalterad[oa]s?|sem altera[çc](?:[õo]es|[ãa]o)|n[ãa]o (?:alterar|modificar|mexer|tocar|editar)",
    files=r"(?:arquivos|ficheiros)(?: a (?:modificar|alterar)| afetados| alterados| modificados)?",
    decisions=r"decis[õo]es(?: tomadas| de design)?",
    verification=r"verifica[cç][aã]o|valida[cç][aã]o",
    criteria=r"crit[ée]rios de (?:aceita[çc][ãa]o|aceite|sucesso)",
    open_questions=r"(?:perguntas?|quest[õo]es|d[úu]vidas|decis[õo]es|pontos)"
    r" (?:em aberto|abert[ao]s?|pendentes?|n[ãa]o resolvidas)"
    r"|perguntas para \w+",
    work=r"passos|etapas|tarefas|plano|mudan[çc]as|altera[çc][õo]es",
    later=r"adiad[oa]s",
    step=r"passo|tarefa|etapa",
    phase=r"fase",
    not_work=r"op[çc][ãa]o|exemplo|cen[áa]rio|risco",
    conjunction=r"e",
    not_begun=r"pendente|n[ãa]o iniciad[oa]",
    under_way=r"em andamento|em progresso",
    finished=r"concluído|conclu[íi]d[oa]|feit[oa]",
    dropped=r"ignorado|ignorada",
    question=r"perguntas?|quest[ãa]o|d[úu]vida",
    answer=r"resposta|decis[ãa]o|resolu[çc][ãa]o",
    status=r"situa[çc][ãa]o",
    options=r"op[çc][õo]es",
    recommendation=r"recomenda[çc][ãa]o",
    remark=r"premissas?|riscos?",
    resolved=r"(?<!n[ãa]o )(?<!ser )(?:resolvid|fechad)[oa]s?",
    done=r"conclu[íi]d[oa]|feit[oa]|aprovad[oa]",
    partly=r"parcialmente resolvid",
    undecided=r"pendente|em aberto|abert[oa]",
    not_yet=r"aguardando|pendente de|ainda (?:n[ãa]o|sem)",
    no=r"n[ãa]o",
    none=r"nenhuma?(?:(?! \w)| \w+(?=[.;])| (?:por|no momento|pendente|pergunta|quest[ãa]o|d[úu]vida))"
    r"|(?:n[ãa]o h[áa]|sem) (?:perguntas|quest[õo]es|d[úu]vidas)"
    r"|todas (?:\w+ ){0,6}resolvidas",
    marks_resolved=r"Resolvida",
    agreement=r"(?:eu )?(?:concordo|aceito)(?: (?:com )?a (?:sua )?recomenda[çc][ãa]o)?|de acordo",
    yes=r"sim",
    before_choice=r"(?:escolho|prefiro|vamos (?:com|de)) (?:a )?(?:op[çc][ãa]o )?|(?:a )?op[çc][ãa]o ",
    unsure=r"n[ãa]o (?:sei|tenho (?:a )?certeza)",
    other=r"outr[oa](?: (?:por favor|descrev|especifi).*)?",
    after_choice=r"obrigad[oa]",
)
