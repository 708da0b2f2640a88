"""Tell advice, orders and warnings from topics and reports by their wording."""

import re
from functools import lru_cache
from itertools import dropwhile

from curator.text.lazy import regex
from curator.text.markup import CJK, CODE_SPAN
from curator.text.phrases import word_set

# `is_advice` decides where entries begin, so a change to these four lists changes entry ids.
_COMMANDING = word_set("always never don't dont do avoid prefer use ensure must please stop keep")
_LISTED_VERBS = word_set("""
    accept add adjust allow announce append apply ask assert assign assume attach await be begin
    bind break bring bump calculate catch centralize change choose clean clear close collect combine
    compare compile compute configure confirm consider consolidate construct convert create cut
    declare decouple define defer delete derive detect disable discard distinguish drop eliminate
    emit employ enable encode enforce escape evaluate examine exclude execute expect explain expose
    extend extract fail favor favour find finish flush follow force generate get give go handle hide
    hoist hold identify ignore implement improve include increase initialise initialize inject
    inspect install instantiate introduce invalidate invoke isolate iterate leave let leverage look
    lower maintain make manage mark measure memoize migrate minimize move normalize omit optimize
    pair parse pass perform persist pick pin place precompute prepare preserve prevent prioritize
    propose protect provide prune put quote raise read rebuild recompute reduce refactor refresh
    regenerate register reject rely remember remove rename reproduce replace require rerun reserve
    resolve respect restart restore restrict retain reuse revert rewrite rotate run sanitize save
    say select send separate serialize serve set show simplify skip specify split start strip swap
    take tell think throw treat trim truncate trust try turn unset utilize validate verify wait
    warn watch wrap write
""")
# These begin a topic ("Cache invalidation") as often as an order ("Cache the result").
_LISTED_VERBS_OR_NOUNS = word_set("""
    back batch benchmark buffer build cache call cap cast check commit copy count debounce default
    deploy design display document export fetch filter fix flag focus format group guard import
    index inline label limit link lint list load lock log loop map match merge mock monitor name
    note open order patch plan point poll print process profile pull push query rebase record
    release render report request reset retry return review round scan schedule scope search seed
    sort stage state store stream switch sync tag target test throttle track trigger update upgrade
""")
_AFTER_VERB = word_set("""
    a an the all any each every no one only your our its their it them this that these those both
    before after with without for to in on at by from up out off first once what whether if code
""")

# `is_imperative` knows more verbs. At the start of a sentence these are seldom nouns.
_MORE_VERBS = word_set("""
    abort accumulate acknowledge acquire activate adapt adopt aim align allocate alter amend
    annotate anticipate approve arrange assemble assess attempt augment authenticate automate
    believe beware bake borrow broaden cancel capture carry cite clamp clone coalesce coerce
    collapse communicate compose compress concatenate conclude connect consult consume continue
    coordinate correct cover deactivate decide decode decompose decrease decrypt dedupe deduplicate
    delegate demand deny depend deprecate describe destroy destructure detach determine diagnose
    disallow disconnect dismiss dispose distribute distrust divide downgrade drain drive embed
    encapsulate enclose encrypt engage enqueue enter enumerate erase escalate establish exercise
    exhaust expand expire explore feed fill flatten flip fold forbid forget freeze gather grant grep
    hardcode harden honor honour imitate indent infer inform inherit insert insist integrate
    intercept interpolate interpret invert investigate join kill launch lean learn lift listen
    locate loosen migrate mention mix modify mount multiply mutate narrow navigate negate nest
    notify obey observe obtain offer offload opt overwrite override paginate paste pause pay
    permit populate postpone prefetch preload prepend pretend proceed promote propagate prove
    publish purge qualify quarantine reach reboot recheck reconcile reconnect recover recreate
    redact redeploy redo refer refuse rehearse reinstall reload remind reopen reorder repair repeat
    replay replicate resist resize restate resume rethrow retrieve revalidate revisit revoke
    rinse scrub seek settle shard share ship shorten shrink shut sign silence simulate speak
    spell spawn spend spread squash stash stay stick stub submit subscribe substitute subtract
    supply suppress suspect suspend teach tear terminate tie tighten tolerate touch transform
    translate traverse tune tweak understand undo uninstall unlock unmount unpack unsubscribe
    unwrap upload download vary weigh widen wipe wire withhold
""")
_VERBS_OR_NOUNS = _LISTED_VERBS_OR_NOUNS | word_set("""
    access account address alert alias anchor answer archive audit balance base block boot bound
    branch budget bundle bypass chain checkout cherry-pick chunk claim code comment control cross
    debug delay diff dispatch double draft draw dump duplicate echo edit end estimate exit factor
    fall file fit force fork forward gate hand hash help highlight hook increment key land launch
    lead mark mask mirror model number pack package pad page pick pipe pool post prefix present
    preview probe prompt proxy question queue rank rate redirect reference reply reverse roll route
    salt sample scale score screen script secure shadow shift size sleep slice snapshot source space
    stamp step structure style suffix support surface tail time toggle trace type vendor version
    view visit walk weight work yield zip
""")
_DETERMINERS = word_set("a an the all any each every your our its their them both")
_PRONOUNS = word_set(
    "it this that these those everything anything nothing what whether only no one"
)
_PREPOSITIONS = word_set("""
    about across after against around as at before behind between by down during for from in inside
    instead into off on onto out outside over per through to under until up via when with within
    without
""")
_ADVERBS = word_set("first last once early often late again twice just also then still now simply")
# Words that may stand before a determiner without being a verb.
_NOT_VERBS = (_DETERMINERS | _PRONOUNS | _PREPOSITIONS | _ADVERBS) | word_set("""
    and or but so if unless because since while where why how which who whenever although though not
    nor yet here there is are was were has have had does did can could will would may might i we
    you they he she even almost half such like unlike given today yesterday otherwise however thus
    hence despite except beyond above below among upon than ran wrote made built found took got saw
    left kept lost broke sent gave went told forgot caught threw chose met meant thought became
    hid held spent said began brought drew knew paid sat sometimes maybe perhaps later earlier
    rather plus whereas either neither many most some worse better worth code see
""")
_AUXILIARY = regex(
    r"is|are|was|were|has|have|had|does|did|can|cannot|could|will|would|may|might|\w+n't"
    r"|(?:need|require|fail|break|cause|mean|make|take|hide|use|live|belong|expect|happen|get)s"
    r"|failed|passed|broke|succeeded"
)
_SUBORDINATE = word_set(
    "that which who when if unless because so before after until while where since"
)
_VERB_ENDING = regex(r"[a-z]{3,}(?:ize|ify)|[a-z]{4,}ise")
_INFLECTED = regex(r".*(?:[^s]s|[^e]ed|ing|ly)")

_OPENER = regex(
    r"(?:when|whenever|if|before|after|for|in|on|to|while|once|from|during|instead|unless|where"
    r"|next time|going forward|with|inside|within|as|because|since|at|until)\b"
)
_MODAL = regex(
    r"\b(?:must|should|shouldn't|ought to|(?:have|has|needs?) to|better to|best to|make sure)\b"
    r"|(?:^|[,;:—–] | - )(?:always|never|don't|do not|avoid|prefer|use)\b"
    r"|必须|不要|应该|应当|务必|需要|避免|记得|べき|必ず|ないこと|всегда|никогда|нужно|следует"
)
FINITE_VERB = regex(
    r"\b(?:is|are|was|were|has|have|had|does|did|can|cannot|will|may|\w+n't|not|never|always|needs?"
    r"|requires?|fails?|breaks?|causes|means|makes|takes|hides|beats|returns|ignores|keeps|uses"
    r"|expects|works|gets|goes|lives|belongs?|prevents|unless|because|i|we|you"
    r"|[a-z]{3,}(?:s|ed) (?:the|a|an|its|their|every|all|no|only))\b"
)
_DONE = regex(
    r"(?:(?:i|we|also|successfully) )?(?:added|implemented|created|updated|fixed|removed|changed"
    r"|completed|finished|refactored|renamed|moved|wrote|ran|built|merged|deployed|replaced|made"
    r"|verified|shipped|committed|pushed|bumped|started|deleted|applied|reviewed|tested|used"
    r"|wrapped|extracted|converted|switched|introduced|modified|installed|migrated|optimized)\b"
)
PROSE_WORD = regex(r"\b(?:the|a|an|to|for|in|on|with|over|than|only|before|after|here)\b")
_EXPLAINS = regex(r"\b(?:because|otherwise|unless|so that|since|or else|turns out|only)\b")
_POINTS_BACK = regex(
    r"(?:(?:always|never|don't|do not|keep|continue|avoid|stop) )?"
    r"(?:\w+ (?:it|them|these|those|so)\b|\w+ (?:this|that)(?:\W*$| (?:for|in|when|to|again|on"
    r"|with|everywhere|pattern|approach|technique|way)\b))"
    r"|(?:it|this|that|these|those|they|instead|otherwise|also|then|so|but|same|ditto)\b"
)
_WARNING = regex(
    r"(?:however|but|beware|be (?:careful|aware)|careful|caution|warning|caveat|important|watch out"
    r"|(?:also )?note(?: that|:)|keep in mind|except|unless|only (?:if|when|do|use))\b(?<!:)"
    r"|(?:note|nb):|⚠|注意|但是|ただし"
    r"|(?:this|that|it) (?:only (?:works|applies|holds)|(?:works|applies|holds|is safe) only"
    r"|(?:does not|doesn't|won't|will not) (?:work|apply)|(?:fails|breaks|crashes) (?:if|when|on))"
)
_LIMIT = regex(
    r"\b(?:only|unless|except|otherwise|not|never|cannot|requires?|needs?|crash\w*)\b|n't\b"
)
_PAST = regex(r"\b(?:i|my|was|were|had|did|didn't|wasn't|came|went|took|broke|got)\b")
_CJK_CHARACTER = regex(f"[{CJK}]")


@lru_cache(maxsize=256)
def is_advice(sentence: str) -> bool:
    """Whether a sentence plainly says what to do.

    This decides where entries begin, so a change to it changes ids. `advises` accepts more.
    """
    text = bare(sentence)
    if _opens_with_listed_verb(text) or _MODAL.search(text):
        return True
    breaks = r"[,;:—–] | - " if _OPENER.match(text) else r"[;:—–] | - |, so "
    return any(map(_opens_with_listed_verb, re.split(breaks, text)[1:]))


def is_imperative(sentence: str) -> bool:
    """Whether a sentence begins with a verb in the imperative, in any letter case."""
    text = re.sub(r"^\(?(?:\d|[a-c])\) ", "", bare(sentence))
    return _opens_with_listed_verb(text) or _has_imperative_mood(text)


@lru_cache(maxsize=256)
def advises(sentence: str) -> bool:
    """Whether a sentence says what to do, in set phrases or by the mood of any clause."""
    if is_advice(sentence):
        return True
    text = bare(sentence)
    opened = _OPENER.match(text) or re.search(r"[:;—] (?:before|after|when|if) ", text)
    breaks = r"[,;:—–] | - " if opened else r"[;:—–] | - |, so |[.!?] "
    return any(map(is_imperative, re.split(breaks, text)))


def warns(sentence: str) -> bool:
    """Whether a sentence opens as a warning or an exception to what came before."""
    text = bare(sentence)
    is_contrast = text.startswith(("however", "but "))
    return bool(_WARNING.match(text)) and not (is_contrast and is_story(sentence))


def limits(sentence: str) -> bool:
    """Whether a sentence has a restriction or a negation in it."""
    return bool(_LIMIT.search(bare(sentence)))


def is_story(sentence: str) -> bool:
    """Whether a sentence tells what happened once, rather than what holds."""
    opening = re.split(r"[;:—] |, so ", bare(sentence))
    return bool(_PAST.search(opening[0])) and not any(map(is_imperative, opening))


def is_claim(title: str) -> bool:
    """Whether a title says something, rather than naming a topic."""
    text = bare(title)
    if re.match(r"(?:what|how|why|things|when to|where)\b", text):
        return False
    if length(text) < 3:
        return length(text) == 2 and text.split()[0] in _COMMANDING
    return is_advice(title) or bool(FINITE_VERB.search(text)) or text.endswith((".", "。"))


def teaches(text: str) -> bool:
    """Whether a line of a work log holds advice or a reason."""
    return is_advice(text) or bool(_EXPLAINS.search(bare(text)))


def is_report(sentence: str) -> bool:
    """Whether a sentence tells what was done."""
    return bool(_DONE.match(bare(sentence))) and not is_advice(sentence)


def leans_back(sentence: str) -> bool:
    """Whether a sentence makes no sense without the one before it."""
    text = bare(sentence)
    return bool(_POINTS_BACK.match(text)) and not re.search(r"\b(?:this|these)\b.{0,30}: ", text)


def is_verb(word: str) -> bool:
    """Whether a word, in lower case, is known as the bare form of a verb."""
    return word in _MORE_VERBS or word in _VERBS_OR_NOUNS


@lru_cache(maxsize=256)
def bare(text: str) -> str:
    """Lower-case wording, with each code span reduced to a word."""
    text = text[:1000]
    text = CODE_SPAN.sub("code", text) if "`" in text else text
    return text.lower().replace("’", "'")


def length(text: str) -> int:
    """About how many words a text has, in any script."""
    return len(text.split()) + (0 if text.isascii() else len(_CJK_CHARACTER.findall(text)) // 2)


def _opens_with_listed_verb(clause: str) -> bool:
    tokens = re.findall(r"[\w'-]+", clause[:80])
    if tokens and (tokens[0].endswith("ly") or tokens[0] in ("just", "also", "then", "first")):
        tokens = tokens[1:]
    if len(tokens) < 2:
        return False
    verb = tokens[0].rpartition("-")[2]
    if verb in _COMMANDING or verb in _LISTED_VERBS:
        return tokens[1] not in ("is", "are", "was", "of")
    return verb in _LISTED_VERBS_OR_NOUNS and (
        tokens[1] in _AFTER_VERB
        or tokens[-1] in ("up", "first", "once", "early", "explicitly")
        or (len(tokens) > 3 and bool(PROSE_WORD.search(clause)) and not FINITE_VERB.search(clause))
    )


def _has_imperative_mood(clause: str) -> bool:
    """Whether a clause opens with the bare form of a verb and has no subject."""
    words = re.findall(r"[\w'./-]*\w|[,;:(—–=]", clause[:160])
    words = list(dropwhile(_is_adverb, words))
    if len(words) < 2 or not words[1][0].isalnum() or words[1] == "of":
        return False
    verb, rest = words[0], _main_clause(words[1:])
    has_subject = any(map(_AUXILIARY.fullmatch, rest))
    if words[1] in _DETERMINERS and verb.replace("-", "").isalpha() and verb.isascii():
        # Whatever takes an object is a verb, so this holds for those that no list has.
        return is_verb(verb) or not (
            verb in _NOT_VERBS or _INFLECTED.fullmatch(verb) or has_subject
        )
    if has_subject:
        return False
    root = re.sub(r"^(?:re|pre|un|de|auto|force|double|cross|hard|soft|rate|dry)-", "", verb)
    if root in _MORE_VERBS or _VERB_ENDING.fullmatch(root):
        return True
    return root in _VERBS_OR_NOUNS and verb != "code" and _reads_as_verb(words, rest)


def _reads_as_verb(words: list[str], rest: list[str]) -> bool:
    """Whether a first word that may be a noun is a verb here. `rest` ends its main clause."""
    if words[1] in _PRONOUNS or words[1] in _PREPOSITIONS:
        return len(words) > 2 or words[1] in _PRONOUNS
    if _has_own_verb(rest):
        return False
    goes_on = any(
        word in _PREPOSITIONS or word in _SUBORDINATE for word in words[2 : len(rest) + 2]
    )
    last = rest[-1] if rest else ""
    return goes_on or _is_adverb(last) or (len(rest) > 1 and last[-1] == "s")


def _is_adverb(word: str) -> bool:
    is_ly_verb = word in ("apply", "rely", "reply", "supply", "multiply")
    return word in _ADVERBS or (word.endswith("ly") and not is_ly_verb)


def _main_clause(words: list[str]) -> list[str]:
    ends = (n for n, word in enumerate(words) if word in _SUBORDINATE or not word[0].isalnum())
    return words[: next(ends, len(words))]


def _has_own_verb(words: list[str]) -> bool:
    """Whether what follows a noun is a claim about it: "(cache) keys ignore the locale"."""
    for number, word in enumerate(words[1:-1], 1):
        if word in _PREPOSITIONS or word in _DETERMINERS:
            break
        following = words[number + 1]
        after_plural = words[number - 1].endswith("s") and is_verb(word)
        ends_phrase = following in _PREPOSITIONS or _is_adverb(following)
        is_present = bool(re.search(r"[^su]s$", word)) and not ends_phrase and following != "and"
        is_past = word.endswith("ed") and ends_phrase
        if after_plural or is_present or is_past or following in _DETERMINERS:
            return True
    return False
