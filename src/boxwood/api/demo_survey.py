"""A made-up survey of hotel guests, with each answer's true topics, to practise on. No person wrote it."""

import random
import re
from datetime import date, timedelta

import polars as pl

from boxwood.model.label_cells import cell_of

_REMARKS = {
    "room/cleanliness": [
        "the {bathroom|carpet|shower|floor} was {dirty|filthy|stained|sticky|not clean}",
        "{we|I} found {hairs|crumbs|mould|old socks} {in the sink|under the bed|behind the curtain}",
        "{empty the bins|change the towels|dust the shelves} {now and then|every day|between guests}",
    ],
    "room/noise": [
        "the {street|bar|corridor|lift} was {noisy|far too loud} {at night|until two|all weekend}",
        "{we|I} could hear {every word|the television|snoring} {next door|through the walls|from upstairs}",
        "{drilling|slamming doors|a delivery van|a wedding party} {woke us|kept us awake}",
    ],
    "room/bed": [
        "the {bed|mattress|pillow} was {hard|lumpy|too soft|worn out}",
        "{I|my partner} woke up with {a sore back|a stiff neck}",
    ],
    "room/temperature": [
        "{our|the} room was {freezing|too cold|boiling|too hot|stuffy}",
        "the {heating|air conditioning|radiator} {did not work|was broken|could not be turned down}",
    ],
    "food/breakfast": [
        "breakfast {was cold|ends too early|needs more choice|was nothing special}",
        "the {eggs|toast|bacon|coffee|croissants} {had run out by nine|came cold|tasted of nothing}",
    ],
    "food/dinner": [
        "dinner {took an hour to come|was bland|was disappointing}",
        "the {restaurant|evening menu|kitchen} {closes too early|has nothing vegetarian|got our order wrong}",
    ],
    "service/staff": [
        "the {staff|waiters|receptionists|porters} were {rude|unhelpful|rushed off their feet}",
        "{nobody|no one} {smiled|answered the phone|offered to help|said sorry}",
        "you need {more|friendlier|better trained} {staff|people}",
    ],
    "service/check-in": [
        "{check-in|checking in|getting our key} took {ages|40 minutes|far too long}",
        "{there was a long queue|our room was not ready|our booking was lost} {when we arrived|on arrival}",
    ],
    "facilities/wifi": [
        "the {wifi|Wi-Fi|internet|signal} {kept dropping|was slow|did not reach our floor}",
        "I could not {get online|join a video call|read my e-mail}",
    ],
    "facilities/parking": [
        "{parking|the car park|the garage} was {full|cramped|badly lit|hard to find}",
        "{we|I} had to leave the car {streets away|on a meter}",
    ],
    "facilities/gym": [
        "the {gym|fitness room} {was closed|is tiny|opens too late}",
        "{the treadmill was out of order|half the weights were missing}",
    ],
    "price": [
        "it is {too expensive|overpriced|poor value} {for what you get|for three stars|these days}",
        "{lower the prices|drop the hidden fees|we paid far too much|the bill was a shock}",
    ],
}
_NOTHING = "{Nothing|No comment|Did not answer|Not sure|All good, thanks|We had a lovely stay||}"
_HOTELS = {"Airport": "room/noise", "Harbour": "facilities/parking", "Old Town": "room/temperature"}
"""Each hotel, with its own trouble."""


def demo_survey(n: int = 2000) -> pl.DataFrame:
    """Answers to "What could we do better?", with `hotel`, `date`, `rating`, and the true topics as `key`.

    n: How many rows.

    >>> boxwood.demo_survey().write_csv("survey.csv")
    """
    rng = random.Random(0)
    return pl.DataFrame([_answer(rng, date(2025, 1, 1) + timedelta(row * 365 // n)) for row in range(n)])


def _answer(rng: random.Random, day: date) -> dict[str, object]:
    hotel = rng.choice(list(_HOTELS))
    odds = dict.fromkeys(_REMARKS, 1.0) | {"food/breakfast": 4, "room/cleanliness": 3, "service/staff": 3}
    odds |= {_HOTELS[hotel]: 4, "facilities/gym": 0.3, "facilities/wifi": 5 if day.month > 9 else 1}
    subjects = rng.choices(range(4), [18, 50, 24, 8])[0]
    topics = list(dict.fromkeys(rng.choices(list(odds), list(odds.values()), k=subjects)))
    pattern = "{, and |. Also | and |, plus }".join(rng.choice(_REMARKS[topic]) for topic in topics)
    text = re.sub(r"\{(.*?)\}", lambda found: rng.choice(found[1].split("|")), pattern or _NOTHING)
    rating = round(rng.gauss(4.6 - 0.5 * len(topics) - ("service/staff" in topics), 0.7))
    return {
        "hotel": hotel,
        "date": day,
        "rating": min(max(rating, 1), 5),
        "answer": text[:1].upper() + text[1:],
        "key": cell_of(topics),
    }
