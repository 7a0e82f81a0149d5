"""English words that say nothing of a text's subject, and those that Snowball cannot stem."""
# ruff: noqa: SIM905 (long lists of words read best as text)

from collections.abc import Callable, Sequence

GRAMMAR = frozenset(
    """
    a an the and or but nor so yet if then than as because although though while whereas whether unless
    of in on at to for from by with into onto upon about via per within among amongst between through
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves this that these those there here
    am is are was were be been being have has had having do does did doing done
    will would shall should can could may might must ought
    ll ve re im ive youre thats theres whats s t d m
    also just very too quite rather really please thanks thank hi hello dear regards sincerely
    etc eg ie vs et al
    """.split()
)

FILLER = frozenset(
    """
    what which who whom whose when where why how whatever whichever whoever whenever wherever
    above across after against along around before behind below beside besides beyond despite down during
    except inside near off out outside over since throughout till toward towards under until up without
    all another any anybody anyone anything anywhere both each either else elsewhere enough every everybody
    everyone everything everywhere few less least lot lots many more most much neither nobody none nothing
    longer nowhere other others own same several some somebody someone something somewhere such various
    certain one ones two three four five first second last next non
    actually again ago almost already always anymore anyway apparently away back basically certainly
    clearly completely currently definitely especially even ever exactly fairly far finally further
    furthermore generally hence however indeed instead later likely mainly maybe meanwhile merely moreover
    mostly namely nearly necessarily nevertheless now obviously often once only otherwise particularly
    perhaps possibly pretty previously probably recently respectively simply somehow sometimes somewhat soon
    still thereby therefore thus together totally typically unfortunately usually well whereby wherein
    get gets got gotten getting go goes went gone going make makes made making take takes took taken taking
    give gives gave given giving come comes came coming put puts putting let lets keep keeps kept
    say says said saying tell tells told telling ask asks asked asking see sees saw seen seeing
    know knows knew known knowing think thinks thought thinking want wants wanted wanting
    need needs needed try tries tried trying seem seems seemed look looks looked looking
    use uses used using like become becomes became find finds found write writes wrote called
    able sure thing things stuff way ways kind sort good better best great little
    yes yeah yep nope ok okay oh ah hey hmm huh um uh wow lol btw imho imo fyi gonna wanna guess
    """.split()
)

TELLING = frozenset(
    """
    when where why who how much many up down off out over back next last first before after again
    good better best great little well yes nothing
    """.split()
)
"""The filler that tells short texts apart: "how much" from "when", and "log out" from "log"."""

# Snowball would merge each of these with an unrelated word: "animation" with "animal", "customer" with
# "custom". Forms after a comma go with the first.
APART = """
    accounting accountant accountability animation,animate,animated anime apartment authority,authorities
    authorization,authorize,authorized booking,booked business,businesses committee conservative
    constitution,constitutional consumer critical customer department derivative digital effective,effectively
    engineering,engineer,engineers equation evening executive experimental,experimentally hospitality
    housing important,importance initiative integrity liberation marketing medication numerous objective
    officer operator parking,parked personal,personally personality,personalities physics positive,positivity
    productive,productivity production provider rating relative,relatively relativity
    responsible,responsibility,responsibilities securities setting severe,severely transition useful
    valuable witness,witnesses
"""

IRREGULAR = {
    "children": "child",
    "men": "man",
    "women": "woman",
    "feet": "foot",
    "teeth": "tooth",
    "mice": "mouse",
    "wives": "wife",
    "knives": "knife",
    "matrices": "matrix",
    "vertices": "vertex",
    "indices": "index",
    "criteria": "criterion",
    "phenomena": "phenomenon",
    "spectra": "spectrum",
    "nuclei": "nucleus",
    "analyses": "analysis",
    "hypotheses": "hypothesis",
    "gases": "gas",
    "buses": "bus",
    "bought": "buy",
    "sold": "sell",
    "paid": "pay",
    "sent": "send",
    "spent": "spend",
    "built": "build",
    "taught": "teach",
    "ran": "run",
    "shown": "show",
    "chosen": "choose",
    "stolen": "steal",
    "forgot": "forget",
    "forgotten": "forget",
}


def exceptions(stem: Callable[[Sequence[str]], list[str]]) -> dict[str, str]:
    """The stems that Snowball does not give. The "=" sets a word apart from any stem spelled like it."""
    families = [entry.split(",") for entry in APART.split()]
    apart = {form: f"={first}" for first, *others in families for form in (first, f"{first}s", *others)}
    return apart | dict(zip(IRREGULAR, stem(list(IRREGULAR.values())), strict=True))
