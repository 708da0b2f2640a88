"""Tell an order ("Store prices as cents") from a noun phrase or a claim by its grammar."""

import re

from curator.text.phrases import word_set

# At the start of a sentence these are verbs far more often than nouns.
_VERBS = word_set("""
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
# These name a thing ("Cache invalidation") as often as they give an order ("Cache the result").
_VERBS_OR_NOUNS = word_set("""
    access account address alert alias anchor answer archive audit back balance base batch
    benchmark block boot bound branch budget buffer build bundle bypass cache call cap cast chain
    check checkout cherry-pick chunk claim code comment commit control copy count cross debounce
    debug default delay deploy design diff dispatch display document double draft draw dump
    duplicate echo edit end estimate exit export factor fall fetch file filter fit fix flag focus
    force fork format forward gate group guard hand hash help highlight hook import increment index
    inline key label land launch lead limit link lint list load lock log loop map mark mask match
    merge mirror mock model monitor name note number open order pack package pad page patch pick
    pipe plan point poll pool post prefix present preview print probe process profile prompt
    proxy pull push query question queue rank rate rebase record redirect reference release render
    reply report request reset retry return reverse review roll round route salt sample scale scan
    schedule scope score screen script search secure seed shadow shift size sleep slice snapshot
    sort source space stage stamp state step store stream structure style suffix support surface
    switch sync tag tail target test throttle time toggle trace track trigger type update upgrade
    vendor version view visit walk weight work yield zip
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
_AUXILIARY = re.compile(
    r"is|are|was|were|has|have|had|does|did|can|cannot|could|will|would|may|might|\w+n't"
    r"|(?:need|require|fail|break|cause|mean|make|take|hide|use|live|belong|expect|happen|get)s"
    r"|failed|passed|broke|succeeded"
)
_SUBORDINATE = word_set(
    "that which who when if unless because so before after until while where since"
)
_VERB_ENDING = re.compile(r"[a-z]{3,}(?:ize|ify)|[a-z]{4,}ise")
_INFLECTED = re.compile(r".*(?:[^s]s|[^e]ed|ing|ly)")


def has_imperative_mood(clause: str) -> bool:
    """Whether a clause opens with the bare form of a verb and has no subject."""
    words = re.findall(r"[\w'./-]*\w|[,;:(—–=]", clause[:160].lower())
    while words and (words[0] in _ADVERBS or _is_adverb(words[0])):
        words = words[1:]
    if len(words) < 2 or not words[1][0].isalnum() or words[1] == "of":
        return False
    verb, rest = words[0], _main_clause(words[1:])
    if words[1] in _DETERMINERS and verb.replace("-", "").isalpha() and verb.isascii():
        # Whatever takes an object is a verb, so this holds for those that no list has.
        known = is_verb(verb)
        has_subject = any(map(_AUXILIARY.fullmatch, rest))
        return known or not (verb in _NOT_VERBS or _INFLECTED.fullmatch(verb) or has_subject)
    if any(map(_AUXILIARY.fullmatch, rest)):
        return False  # the first words were its subject
    stem = re.sub(r"^(?:re|pre|un|de|auto|force|double|cross|hard|soft|rate|dry)-", "", verb)
    if stem in _VERBS or _VERB_ENDING.fullmatch(stem):
        return True
    if stem not in _VERBS_OR_NOUNS or verb == "code":
        return False
    if words[1] in _PRONOUNS or words[1] in _PREPOSITIONS:
        return len(words) > 2 or words[1] in _PRONOUNS
    if _has_own_verb(rest):
        return False
    goes_on = any(
        word in _PREPOSITIONS or word in _SUBORDINATE for word in words[2 : len(rest) + 2]
    )
    last = rest[-1] if rest else ""
    return goes_on or last in _ADVERBS or _is_adverb(last) or (len(rest) > 1 and last[-1] == "s")


is_imperative = has_imperative_mood


def is_verb(word: str) -> bool:
    """Whether a word, in lower case, is known as the bare form of a verb."""
    return word in _VERBS or word in _VERBS_OR_NOUNS


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in ("apply", "rely", "reply", "supply", "multiply")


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
        ends_phrase = following in _PREPOSITIONS or following in _ADVERBS or _is_adverb(following)
        is_present = bool(re.search(r"[^su]s$", word)) and not ends_phrase and following != "and"
        is_past = word.endswith("ed") and ends_phrase
        if after_plural or is_present or is_past or following in _DETERMINERS:
            return True
    return False
