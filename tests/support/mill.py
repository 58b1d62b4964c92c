"""The first scene of The Silent Mill, on typed dice, and what it must give."""

OPENING_LINES = [
    "/scene The Silent Mill",
    "/goal learn why the wheel has stopped",
    "Is the @Miller honest with me? [6,3]",
    "= he wants to be",
    "Is a yoma behind his silence?+ [5,5]",
    "= he has been leaving it livestock, and begs me to end it",
    "Do I meet anything in the loft? [8,4]",
    "/encounter [7,5]",
]
RESULTS = [(["no-but"], 9), (["good-twist"], 12), (["yes"], 12), (["ogumo", "scent-ogumo"], None)]
AWKWARD = 'Kira "Ash" O\'Neil / 退魔 [/] [d6]'
