"""The English that the careful rules know. All of it is matched against lower-case text."""

import re


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(alternatives)})(?!\w)")


STUDY = (
    r"(?:v?c?eegs?|e\.e\.g\.?|electro-? ?encephalogra\w+|study|record(?:ing)?s?|tracings?|exam(?:ination)?|monitoring|"
    r"telemetry|test)"
)
MODIFIER = (
    r"(?:awake|wake|waking|asleep|sleep|sleeping|drowsy|and|or|to|only|briefly|brief|routine|standard|digital|scalp|"
    r"video|portable|bedside|ambulatory|continuous|prolonged|extended|long|term|deprived|adult|p(?:a?e)diatric|"
    r"neonatal|interictal|inpatient|outpatient|overnight|resting|baseline|repeat|hours?|hr|day|minutes?|channel|"
    r"stage|ii?|n2|\d+|one|two|three|for age|age appropriate|appearing)"
)
VERDICT = re.compile(
    r"\b(?:(?P<abnormal>ab[- ]?normal|abnormally slow|abnomal|abnoraml|abnorml|abnromal|abormal|anbormal|abnormall|"
    r"abnornal|abnormla|anormal|pathologic(?:al)?|(?:outside|"
    r"beyond) (?:of )?(?:the )?(?:range of normal|normal (?:limits|range)))"
    r"|(?P<normal>within (?:the )?(?:broad )?(?:normal (?:limits|range)|(?:range|"
    r"limits) of normal(?: variation| variability)?)|"
    r"normal|noraml|nromal|norml|nomral|wnl|unremarkable))\b"
)
NAMES_STUDY = re.compile(rf"[ ,/(-]*(?:{MODIFIER}[ ,/&)-]+){{0,8}}{STUDY}\b")
ENDS_PHRASE = re.compile(
    r" ?(?:$|[,:(–-]|\d|i{1,3}\b|(?:for|due|because|secondary|owing|on|as|with|without|in|during|given|by|throughout|"
    r"awake|asleep|while|showing|demonstrating|and (?:shows?|is|there|no|demonstrates?|reveals?))\b)"
)
OPENING = re.compile(
    r"[\W\d]*(?:(?:this|it|these|is|was|are|an?|the|overall|in summary|therefore|thus|findings?|results?|very|not|"
    r"essentially|entirely|completely|technically|otherwise|\w+ly|mild|moderate|severe|to|borderline)\W+)*"
)
SUBJECT = _any(STUDY, r"(?:present|current|today's) one", "today's")
PART_OF_STUDY = _any(
    r"background|rhythms?|activity|architecture|responses?|portions?|part|spindles?|features?|patterns?|variants?|"
    r"movements?|behaviou?rs?|events?|spells?|alpha|pdr|which|that|patient(?!'s)"
)
ELSEWHERE = _any(
    r"previous(?:ly)?|prior|earlier|last|past|old|former|initial|outside|yesterday's|history|referred|"
    r"e[ck]g|electrocardiogra\w+|cardiac|heart|sinus|mri|ct|imaging|neurologic(?:al)?|physical|emg|"
    r"(?:19|20)\d\d"
)
HERE = _any(r"this|today|today's|current|present|now")
LONG_AGO = re.compile(
    r"\W*(?:was \w+ )?(?:(?:in|from|of|on) (?:\w+ )?(?:19|20)\d\d|last \w+|previously|in the past|\w+ \w+ ago)"
)
GENERAL_REMARK = re.compile(
    r".{0,40}?\b(?:(?:does|do|would|will|can|should) ?n[o']t|never|neither|can|may)\b.{0,25}"
    r"\b(?:rule|exclude|preclude|eliminate|mean|refute|confirm|be seen|occur)"
)
NEGATION = _any(r"no|not|non|without|nor|never|neither|nothing|none|absence of|free of|negative for|lack of|\w+n't")
NEGATED_AFTER = re.compile(r"[^,]{0,60}?(?:\b(?:not|absent|none|resolved|no longer)\b|: ?no\b)")
DENIES = re.compile(r"(?:\bnot|n't) (?:an? |entirely |completely |quite |considered )*$")
HEDGE = _any(
    r"possibl[ey]|probabl[ey]|likely|borderline|questionabl[ey]|equivocal(?:ly)?|may|might|could|would|cannot|can't|"
    r"uncertain|unclear|indeterminate|whether|if|perhaps|suspicious|presumably|potentially|either|difficult|unable|"
    r"near|nearly|almost|mostly|largely|otherwise|not (?:clearly|definitely|definitively|frankly)"
)
UNSURE = _any(
    r"borderline|equivocal|inconclusive|indeterminate|uninterpretable|unreadable|non-?diagnostic|"
    r"technically (?:inadequate|unsatisfactory)|cannot be (?:interpreted|read)|"
    r"(?:ab)?normal ?(?:/|or|vs\.?|versus) ?(?:\w+ly )?(?:ab)?normal"
)
GIVES_REASON = re.compile(r"[^,]{0,40}?\b(?:due to|because|secondary to|owing to|on account of|on the basis of)\b")
FINDING = _any(
    r"spikes?|polyspikes?|sharp(?:ly)?|sharps|slow(?:ing|ed)?|epilepti?o?(?:form|genic)|seizures?|status epilepticus|"
    r"discharges?|[lgb]i?pds?|pleds?|[tf]irda|[lg]rda|triphasic|suppress\w+|attenuat\w+|asymmetr\w+|disorgani[sz]\w+|"
    r"encephalopath\w+|dysfunction|hypsarrhythmia|photoparoxysmal|abnormal(?:ity|ities)?|delta|breach"
)
BENIGN = _any(
    r"vertex (?:sharp )?\w+|wicket \w+|small sharp spikes|(?:positive )?occipital sharp transients|slow[- ]wave sleep|"
    r"(?:14|fourteen)\W+(?:and|&)\W+(?:6|six)[\w ]*|slow (?:roving |lateral )?eye movements|"
    r"posterior slow waves of youth|"
    r"(?:drowsy|physiologic(?:al)?|hyperventilation[- ]induced) slowing|slowing (?:of|in|with|"
    r"during) (?:drowsiness|hyperventilation|sleep)|"
    r"(?:history of|diagnosis of|possibility of|evaluat\w+ (?:for|of)|concern for|suspicion (?:of|"
    r"for)|non-? ?epileptic) (?:an? )?(?:\w+ )?seizures?|"
    r"abnormal (?:e[ck]g|heart|cardiac)|(?:e[ck]g|cardiac) abnormalit\w+"
)
TURN = re.compile(r"\b(?:but|however|although|though|whereas|except|apart from|aside from|other than|besides|yet)\b")
AFFIRMS = _any(
    r"there (?:is|are|was|were)(?! not?\b)|with(?! no\b)|shows?(?! no\b)|and (?:frequent|occasional|rare|intermittent)"
)

EEG = _any(r"v?c?eegs?|e\.e\.g|electro-? ?encephalogra\w+")
EEG_WORDS = _any(
    r"alpha|theta|delta|beta|photic|hyperventilation|10[-/]20|epileptiform|background|posterior|spindles?|montages?|"
    r"spikes?|slowing|hz"
)
OTHER_STUDY = _any(
    r"mri|ct|x-?ray|radiograph\w*|ultrasound|echocardiogra\w+|e[ck]g|electrocardiogra\w+|biopsy|emg|scan|doppler|"
    r"physical exam\w*|neurologic(?:al)? exam\w*|blood|spirometry|audiogra\w+"
)
OTHER_DOCUMENT = _any(
    r"polysomnogra\w+|sleep study|sleep latency test|hypopnea|nerve conduction|electromyogra\w+|"
    r"evoked (?:potentials?|responses?)|"
    r"dear|sincerely|discharge summary|hospital course|chief complaint|review of systems|progress note|clinic note"
)
