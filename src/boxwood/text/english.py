"""English words that say nothing of a text's subject, and those that Snowball cannot stem."""

GRAMMAR = frozenset(
    """
    a an the and or but nor so yet if then than as because although though while whereas whether unless
    of in on at to for from by with into onto upon about via per within among amongst between through
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves this that these those there here
    am is are was were be been being have has had having do does did doing done
    will would shall should can could may might must ought
    ll ve re im ive youre thats theres whats don doesn didn isn aren wasn weren hasn haven hadn wouldn
    couldn shouldn ain dont doesnt didnt isnt cant wont cannot not no never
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
    nowhere other others own same several some somebody someone something somewhere such various certain
    one ones two three four five first second last next non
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
