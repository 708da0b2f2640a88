"""The words of any English conversation that say nothing of its subject."""

import re
from functools import lru_cache

import snowballstemmer

from curator.text.phrases import word_set

PREPOSITIONS = word_set("""
    about above across after against around at before behind below between by during for from in
    inside into near of on onto outside over past per since through till to toward towards under
    until via with within
""")
NEGATIONS = word_set("""
    no not never without none nothing nobody hardly neither nor cannot can't cant don't dont doesn't
    doesnt didn't didnt isn't isnt aren't arent wasn't won't wont wouldn't shouldn't mustn't
    couldn't haven't hasn't
""")
_GRAMMAR = word_set("""
    a an the this that these those some any each every all both either other others another such i
    me my mine myself we us our ours you your yours he him his she her it its itself they them their
    theirs there here who whom whose what which when where why how whether whatever someone anyone
    something anything everything somewhere anywhere somebody one ones and or but so if because as
    than then though although while also too else just only even still yet again very really quite
    pretty rather much many more most few lot lots bit little be am is are was were been being do
    does did done doing have has had having will would shall should can could may might must im ive
    id ill thats theres whats lets youre own same instead already soon now later currently actually
    maybe perhaps probably possibly possible preferably ideally definitely certainly exactly
    specifically especially simply anyway however well once etc like
""")
_TALK = word_set("""
    yes yea yeah yep yup nope nah ok okay k sure alright right correct fine good great nice perfect
    cool awesome excellent wonderful amazing lovely fantastic better best please pls kindly thanks
    thank thx hi hello hey bye goodbye sorry welcome oh ah hmm um ugh btw idk brb wait sir madam
    course want wanted wants wanna need needed needs wish hope hoping prefer preferred preference
    love liked interested interesting fond feel feeling mood care mind think thinking thought guess
    believe suppose know see seeing look looking looks find finding found search searching help
    helping assist assistance tell give show get gets getting got gotten make makes making made let
    try trying go goes going gonna come take taking put say said ask sound sounds seem seems work
    works confirm confirming confirmed confirmation verify following details detail information info
    enjoy appreciate glad happy pleasure able available suggest suggestion suggestions recommend
    option options alternative alternatives different kind type sort thing things stuff located
    called named further unfortunately sadly successfully understood noted remember planning require
    request suitable suit suits particular specific fit fits ahead favor favour moment asap bad
    forgot
""")
FILLERS = _GRAMMAR | _TALK
_CLITIC = re.compile(r"'(?:s|d|ll|m|re|ve)$")


def plain(word: str) -> str:
    return _CLITIC.sub("", word.lower().replace("’", "'"))


def is_stop_word(word: str) -> bool:
    word = plain(word)
    return word in FILLERS or word in PREPOSITIONS or word in NEGATIONS


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    # A stemmer holds the word it is working on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(plain(word)))


def stems(text: str) -> list[str]:
    """The words that say something, without their endings."""
    return [stem(w) for w in re.findall(r"[^\W_]+(?:['’][a-z]+)?", text) if not is_stop_word(w)]


# These stand before values of every sort, so they do not tell two values apart.
VAGUE = frozenset(
    stems("""
    book reserve reservation schedule change set add use date time day check move switch update keep
    new total place plan bump raise lower cost price including way number first
""")
)
