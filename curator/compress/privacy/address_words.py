"""The words and numbers that postal addresses are made of, as pieces of regular expressions.

Every repeat is bounded, so a pattern built of these does a bounded amount of work at each place.
"""


def any_of(words: str) -> str:
    """One of the words, whole and in any case."""
    return rf"(?i:{'|'.join(words.split())})(?![\w-])"


_CAPITALS = "".join(c for c in map(chr, [*range(0x530), *range(0x1E00, 0x1F00)]) if c.isupper())
_REST = r"(?:[^\W\d_]|[\u0300-\u036f]|['’-](?=[^\W\d_])){0,30}+(?![\w@=]|[./:]\w|\()"

MONTH_OR_DAY = any_of(
    "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sept?(?:ember)?"
    " oct(?:ober)? nov(?:ember)? dec(?:ember)? (?:mon|tues|wednes|thurs|fri|satur|sun)days?"
    " today tomorrow tonight yesterday"
)
MEASURE = any_of(
    "(?:second|sec|minute|min|hour|hr|day|night|week|month|year|time|mile|block|metre|meter|stop"
    "|star|bit|byte|character|line|row|item|ticket|seat|room|bed|bedroom|bath|dollar|euro|pound"
    "|degree|test|way|lane)s? people percent [ap]m utc gmt [ecmp][sd]?t ms km kg [kmgt]i?b"
    " [kmg]bps [kmg]hz usd eur gbp fahrenheit celsius o'clock"
)
# Not the stop words of `text.words`, which would end an address before "New York".
JOINING = any_of(
    "a an the and or but so if as at by for from in into of off on onto to with without via is are"
    " was were be been has have had do does did will would can could should not no it its it's"
    " i i'm i'll i'd i've we you he she they me my our your his her their this that these those"
    " there here then than when where which who what how why please thanks thank regards cheers"
    " yes ok okay now near next after before until about around per each more other down up"
    " across along over also just only instead too again asap"
)
# These have a capital when they open a sentence, and are still no part of the name after them.
_IMPERATIVE = any_of("use try visit see call send take put go meet find make add set update change")
_COMMON = f"(?:{JOINING}|{_IMPERATIVE}|{MONTH_OR_DAY}|{MEASURE})"

START = r"(?<![\w$£€#/\\@=+~^-])(?<!\d[.,:])(?<!\w\.)"
NUMBER = r"\d{1,6}(?:[A-Za-z]|[/-]\d{1,3}[A-Za-z]?)?+(?![\w%°]|[.,:/-]\d|[./-][A-Za-z])"
ORDINAL = r"\d{1,3}(?i:st|nd|rd|th)\b"
CAPITALISED = rf"[{_CAPITALS}]{_REST}"
NAME = rf"(?=[{_CAPITALS}])(?!{_COMMON}){CAPITALISED}"
WORD = rf"(?=[^\W\d_])(?!{_COMMON})[^\W\d_]{_REST}"
PARTICLE = any_of("de del della dei des di do dos da das du la le les el al van von der den am y e")
SHORTENED = r"(?:[A-Z]|(?i:st|ste|mt|ft|dr|jr|gen|prof|[nsew]))\."

# After the name, as in English. The plain ones mean a street even in lower case.
PLAIN_TYPE = any_of("street road avenue boulevard parkway crescent st rd ave blvd pkwy")
TYPE = any_of(
    "lane ln drive dr terrace court ct place pl way square sq highway hwy freeway expressway"
    " turnpike plaza alley circle mews gardens parade quay wharf esplanade broadway av str"
)
VAGUE_TYPE = any_of(
    "close row walk grove hills? park green common loop trail path pass point view rise ridge"
    " heights crossing bridge route cove creek gate yard meadows? fields? circuit pike real"
)
DIRECTION = r"(?:North|South|East|West|[NS][EW]|[NSEW])(?![\w'’-])"

# Before the name, as in the Romance and Slavic languages and in Greek.
LEADING_TYPE = (
    any_of(
        "rue rua avenida avenue boulevard calle carrer carrera camino paseo travessa estrada praça"
        " alameda viale piazza piazzale corso vicolo strada chemin allée impasse quai ulica aleja"
        " jalan улица проспект οδός λεωφόρος πλατεία"
    )
    + r"|(?i:ul|av|avda|ул)\."
)
VAGUE_LEADING_TYPE = r"(?:Via|Largo|Place|Plaza|Route|Cours)\b"

# Between the name and the number, as in the Germanic and Finno-Ugric languages.
ENDING = (
    r"(?i:stra(?:ss|ß)e|str\.|gasse|weg|platz|allee|damm|ufer|straat|laan|gracht|plein|kade|dreef"
    r"|vej|gade|stræde|vænget|vägen|gatan|gränd|veien|vegen|gata|vegur|braut|stræti|katu|ntie|kuja)"
)
MIDDLE_TYPE = any_of(
    r"stra(?:ss|ß)e str\.? gasse weg platz allee allé vej gade väg gata gate vei terrasse utca u\."
    r" út útja tér körút rkp\.? krt\.? tee tänav põik maantee mnt cesta ulica sokak caddesi"
)

_UNIT_NUMBER = r"(?:\d{1,5}[A-Za-z]?|[A-Z]-?\d{0,4})(?![\w'’]|[.,:/]\d)"
HOME_UNIT = rf"(?i:apt|apartment|flat)\b\.? ?#? ?{_UNIT_NUMBER}"
NAMED_UNIT = rf"(?:{HOME_UNIT}|(?i:suite|ste)\b\.? ?#? ?{_UNIT_NUMBER})"
UNIT = (
    rf"(?:{NAMED_UNIT}|(?:(?i:unit|floor|room|building|bldg)\b\.? ?#?|#) ?{_UNIT_NUMBER}"
    rf"|{ORDINAL} (?i:floor)\b)"
)
LETTERED_POSTCODE = r"(?i:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)(?!\w)"
POSTCODE = (
    rf"(?:{LETTERED_POSTCODE}|(?:\d{{4}} ?[A-Z]{{2}}|\d{{2,5}}-\d{{3,4}}|\d{{3}} \d\d"
    rf"|(?:\d\d )?\d{{3,6}})(?![\w%]|[ .,:/-]\d| {MEASURE}| {MONTH_OR_DAY}))"
)
