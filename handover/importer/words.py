"""The words by which people speak of work, in each language that import knows.

Each list is of regular expressions, split by commas, and is matched against `caseless` text.
"""

import re
import unicodedata
from functools import lru_cache

# These scripts join words to their endings or neighbours, so a word in them may stand anywhere.
UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_ACCENT = re.compile(r"[\u0300-\u036f\ufe0f]")
_PLAINER = str.maketrans("\u2019\u0131\u0111\u0142", "'idl")


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))).translate(
        _PLAINER
    )


@lru_cache(maxsize=256)
def caseless(text: str) -> str:
    return _unaccented(text.casefold()).strip()


def _any_of(lists: str) -> re.Pattern[str]:
    phrases = sorted(
        filter(None, map(str.strip, re.split("[,\n]", _unaccented(lists)))), key=len, reverse=True
    )
    joined = [phrase for phrase in phrases if re.search(f"[{UNSPACED}]", phrase)]
    spaced = [phrase for phrase in phrases if phrase not in joined]
    letter = rf"[^\W{UNSPACED}]"
    return re.compile("(?:" + "|".join([rf"(?<!{letter})(?:{'|'.join(spaced)})(?!{letter})", *joined]) + ")")


_FINISHED = "done|finished|completed?|fixed|resolved|started|merged|shipped|verified|implemented|tested|built"

# The state of one piece of work, as in a table's cell.
_UNFINISHED = rf"""
    (?:not|never|to be|needs? to be|isn't|wasn't|aren't|half|partly|partially)[ -](?:yet )?(?:{_FINISHED})
    to-?do, to do, pending, in[ -]progress, w\.?i\.?p, planned, blocked, deferred, postponed, on hold
    unresolved, unfinished, incomplete, unimplemented, untested, outstanding, a?waiting, ongoing, underway
    in development, pendientes?, en (?:progreso|curso|proceso|desarrollo), por (?:hacer|implementar)
    no iniciad[oa], pendentes?, em (?:andamento|progresso|desenvolvimento|aberto), a fazer, não iniciad[oa]
    planejad[oa]s?, à faire, en cours, en attente, in arbeit, ausstehend\w*, geplant\w*, da fare, in corso
    in sospeso, te doen, в (?:работе|процессе|разработке|планах), не (?:сделано|реализовано|начато)
    отложено, запланировано, do zrobienia, w trakcie, yapilacak\w*, devam eden\w*, bekleyen\w*, belum \w+
    chưa \w+, đang làm
    [未待](?:完成|解决|解決|修复|修復|处理|處理|验证|驗證|实现|實現|實作|确认|確認|决|开始|開始|开发|開發)
    [进進]行中, [计計][划劃]中, [开開][发發]中, 待[办辦做定], 未(?:着手|対応|実装|完了), 作業中, 対応中
    保留中, 予定, 미(?:완료|해결|구현|완성), 진행 ?중, 작업 ?중, 예정, 보류, ยังไม่, กำลังทำ
"""
UNFINISHED = _any_of(_UNFINISHED)

# A heading with one of these names open work, whatever else it says.
OPEN = _any_of(r"""
    next (?:\w+ )?(?:steps?|tasks?|actions?|priorit(?:y|ies)|goals?|up|work|features?|milestones?|moves?)
    next (?:session|agent|time|developer)(?:'s)? (?:should|must|goals?|tasks?|plan|focus|priorit\w+)
    (?:for|in) (?:the )?next (?:session|agent|time|sprint|release), up next, (?:do|comes|build|work on) next
    what(?:'s| is| remains)? (?:next|left|missing|broken|not working), what remains
    still (?:open|to do|need\w*)
    (?:needs?|needed|left|has|have|remains?|yet|work|things) to (?:be \w+|do|fix|build|implement|finish)
    needs? (?:work|attention|doing|fixing|testing), (?:should|must)[ -]fix(?:es)?
    next (?:session|agent|phase|sprint), not yet \w+
    (?:known|open|current|active|outstanding|unresolved|remaining) (?:\w+ )?(?:issues?|bugs?|problems?|gaps?)
    open (?:questions?|items?|tasks?|threads?|work|points?|decisions?)
    (?:remaining|pending) (?:\w+ )?(?:work|tasks?|items?|setup|fixes|steps), coming (?:next|soon|up)
    (?:fix(?:es)?|changes|cleanup|investigation|verification|testing|steps|improvements) (?:needed|required)
    areas? (?:for|of) improvement, optional (?:enhancements|improvements), things to try, priority tasks
    what (?:doesn't|does not) work, unanswered questions, questions for, (?:current|active) work
    failing tests, feature requests, ideas for (?:later|(?:the )?future), próxim[oa]s \w+
    \w+ pend(?:i)?entes, à (?:implémenter|corriger), zu tun
    (?:future|planned|upcoming|missing|pending) (?:\w+ )?(?:work|enhancements?|improvements?|features?|tasks?)
    future (?:ideas|optimi[sz]ations?|plans?|development|steps), action (?:items?|required), loose ends
    tech(?:nical)? debt, current (?:focus|tasks?|priorit\w+), (?:currently |^)working on, being worked on
    (?:decisions?|input|work) needed, parking lot
    (?:pr[oó]xim[oa]s?|siguientes?) (?:pass?os?|taref?as?|etapas?|acci\w+|aç\w+|sesión|sessão|fases?)
    pendientes, pendências, (?:qué|lo que|o que) (?:falta|sigue|queda), problemas (?:conocidos|conhecidos)
    (?:mejoras|melhorias|funcionalidades) futuras, futuras (?:mejoras|melhorias), (?:deuda|dívida) técnica
    prochaines? (?:étapes?|actions?|tâches?|session), reste à faire, (?:problèmes|bugs) connus
    tâches restantes, améliorations futures, nächste[rn]? (?:schritte?|aufgaben), offene \w+
    bekannte (?:probleme|fehler), prossimi passi, problemi noti, volgende stappen, openstaande? \w+
    nästa steg, att göra, næste skridt, (?:следующ|дальнейш)\w+ (?:шаг|задач|действ|этап)\w*
    что (?:дальше|осталось), (?:нужно|осталось) сделать, известные (?:проблемы|баги|ошибки)
    открытые (?:вопросы|задачи), наступні кроки, відомі проблеми, (?:następne|kolejne) kroki, znane problemy
    další kroky, (?:sonraki|siradaki) (?:adim|iş|görev)\w*, bilinen (?:sorun|hata)\w*, kalan iş\w*
    langkah (?:selanjutnya|berikutnya), tiếp theo, cần làm, 下一?[步阶階], 后续, 後續, 接下[来來], [遗遺]留
    剩[余餘], 已知[问問][题題], 待[办辦], 待(?:用户|验收), 待?跟[进進]
    次の(?:ステップ|タスク|作業|アクション), 次に?やること, 次回, 今後, 残(?:り|タスク|課題|作業)
    既知の(?:問題|不具合|課題), 다음 ?(?:단계|작업|세션|스텝), 할 ?일, 남은, 향후, 추후
    알려진 ?(?:이슈|문제|버그), ขั้นตอนถัดไป, งานค้าง, ต้องทำ, งานถัดไป
""")

# These name open work only in a heading that says little else: `Next`, but not `Next page button`.
OPEN_ALONE = _any_of(rf"""
    {_UNFINISHED}, open(?![ -]?source), next(?!\.?js), to[ -]?dos, block(?:ers?|ing), remain(?:s|ing)
    left(?! off), leftovers?, parked, later, backlog, queued?, follow[ -]?ups?, pick up
    (?<!release )candidates, in[ -]flight, upcoming, carr(?:y|ied)[ -]?(?:over|forward), undone, future
    road ?map, missing, debt, watch ?list, priorities, (?:high|medium|low|top)[ -]priority, wish ?list
    fixme, nice[ -]to[ -]haves?
    (?:possible|potential|suggested|recommended) (?:enhancements?|improvements?), risks?
    to[ -](?:fix|implement|build|verify|add|address|investigate|complete|finish), not working, broken
    falta(?:ntes?)?, bloqueos, siguiente, próximos?, offen, далее, дальше, планы?, sirada, 阻塞, 风险, 風險
    未[来來], 課題, 다음
""")

# These sort open work into groups.
RANK = _any_of(r"""
    (?:(?:very )?high(?:est|er)?|medium|mid|low(?:er|est)?|top)(?:[ -]priority)?, priorit(?:y|ies), p[0-4]
    immediate(?:ly)?, urgent, critical, important, optional, required
    (?:short|medium|mid|long|near)(?:er)?[ -]term, now, soon, today, this (?:week|month|sprint), eventually
    someday, minor, major, quick wins, (?:must|should|could)[ -]haves?, prioridade?, alta, m[eé]dia, baja
    baixa, i[nm]+ediat[oa]s?, opcional, (?:corto|curto|med\w+|l[ao][rn]go) p[lr]azo, priorité, haute
    moyenne, basse, priorität, hoch, mittel, niedrig, приоритет\w*, высокий, средний, низкий
    [高中低]?[优優]先[级級度順位]*, [紧緊]急, [短中长長]期, 우선 ?순위, 높음, 중간, 낮음, [단중장]기
""")

# What stands under these may be work, or may only be worth knowing.
MAYBE = _any_of(r"""
    before (?:\w+ )?(?:production|prod|launch\w*|go(?:ing)?[ -]live|shipping), pre-?launch
    recommend\w+, suggestions?, ideas, improvements?, enhancements?
    limitations?, caveats?, considerations?, issues, problems, bugs, gaps
    questions?, concerns?, tasks?, goals?, plans?, checklist, resum(?:e|ing)
    before (?:release|deploy\w*), required, stubs, needed, continue, left off
    limitaciones, limitações, problemas, recomenda\w+, mejoras, melhorias, tareas, tarefas, problèmes
    améliorations?, tâches, probleme, aufgaben, ideen, проблемы, рекомендации, задачи, ограничения
    [问問][题題], 建[议議], 限制, 任[务務], [计計][划劃], 制限, 제약, 문제, 이슈, 개선, 계획
""")

# As a whole heading, or as a file's name, these promise a list of work.
LIST_OF_WORK = _any_of(r"""
    to[ -]?dos?, tasks, bugs, issues, backlog, road ?map, questions, gaps, 任务, 待[办辦]
""")

DONE = _any_of(r"""
    done, resolved, fixed, closed, completed?, finished, shipped, merged, landed, cleared, unblocked, solved
    answered, addressed, archived, settled, cancell?ed, dropped, obsolete, superseded, won'?t (?:fix|do)
    implemented, accomplish\w+, completad[oa]s?, hechos?, resuelt[oa]s?, terminad[oa]s?, conclu[ií]d[oa]s?
    feitos?, resolvid[oa]s?, terminée?s?, faite?s?, résolue?s?, erledigt\w*, abgeschlossen\w*, behoben\w*
    completat[oaie], выполнен\w*, сделано, готово, решен[оы], исправлен[оы], завершен\w*, zrobione
    tamamlan[ad]\w*, selesai, hoàn thành, 已?完成, 已(?:解决|解決|修复|修復|关闭|处理|解除|合并), 完了
    済み?, 완료, 해결됨, เสร็จ
""")

# A record of what happened may speak of issues and fixes, and holds no work.
HISTORY = _any_of("""
    tried, attempted, encountered, applied, achieved, achievements, solutions?, fixes, changes, changelog
    history, results, verified, created, modified, what (?:works|is working|we did), common
    learn(?:ed|ings), findings
""")

# Beside these, a heading such as `Known issues` holds facts as well as work.
FACTS = _any_of("""
    limitations?, considerations?, caveats?, gotchas?, quirks?, workarounds?, notes, constraints, solutions
    status, state, estado, limitaciones, limitações, ограничения, 限制, 制限, 제약, 注意
""")

FAULTS = _any_of(r"""
    limitations?, issues, problems, bugs, gaps, problemas, problèmes, probleme, проблемы, [问問][题題], 문제
""")

# Advice for whoever comes next names the future too, but is no work.
ADVICE = _any_of(r"""
    notes?, prompt, tips?, lessons?, context, references?, links, see also, how to, setup, commands?, usage
    files, instructions?, quick ?start, troubleshooting, resources, guide(?:lines)?, reminders?
    read(?:ing)?, rules, conventions?, invariants, principles, legend, template, examples?
    out[ -]of[ -]scope, non-goals, info(?:rmation)?, getting started, notas?, cómo, como, comandos, comment
    hinweise?, заметки, как, 备注, 備註, 提示, 参考, 注意, メモ, 참고, 방법, 메모
""")

FILLER = _any_of(r"""
    what'?s?, is, are, still, also, other, and, or, for, up, the, to, be, of, my, our, steps?, items?, work
    tasks?, questions?, issues?, bugs?, threads?, actions?, sessions?, current(?:ly)?, known, list
    features?, here, things, should, start, at, any, phases?, noticed, but, yet, tareas, tarefas, tâches
    aufgaben, задачи, список, de, y, e, et, und, 事[项項], [问問][题題], 工作, 建议, [与和及项], 功能
    任[务務], タスク, 事項, 작업, 사항, 기능, 항목
""")

STATE = _any_of("status, state, estado, statut, état, stato, статус, durum, [状狀][态態]?, 상태, สถานะ")

SESSION = _any_of("""
    session, iteration, day, entry, update, round, run, sesión, sessão, sitzung, sessione, сессия, сесія
    oturum, 会话, 會話, セッション, 세션
""")

VERB = _any_of(r"""
    add, adjust, apply, ask, audit, build, change, check, choose, clean, commit, complete, enhance, execute
    provide, reduce, configure, confirm, connect, consider, continue, convert, create, debug, decide, define
    delete, deploy, design, document, enable, ensure, evaluate, expand, explore, extend, extract
    finali[sz]e, find, finish, fix, generate, get, handle, implement, improve, install, integrate
    investigate, make, merge, migrate, monitor, move, optimi[sz]e, polish, port, prepare, publish, push
    refactor, release, remove, rename, replace, resolve, review, rewrite, run, send, set ?up, ship, start
    support, switch, test, try, update, upgrade, validate, verify, wire, write
""")
