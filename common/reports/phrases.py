"""The English that the careful rules know. All of it is matched against lower-case text."""

import re


def any_of(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(alternatives)})(?!\w)")


# Verdicts, and what they can be about.
VERDICT = any_of(
    r"(?P<abnormal>ab-? ?normal|abnomal|abnoraml|abnorml|abnromal|abormal|anbormal|abnormall|abnornal|abnormla|"
    r"abnormnal|abnormral|abnrmal|abonrmal|anormal|pathologic(?:al)?|"
    r"(?:outside|beyond) (?:of )?(?:the )?(?:(?:range|limits) of normal|normal (?:limits|range)))",
    r"(?P<normal>within (?:the )?(?:broad |wide )?(?:normal (?:limits?|range|variation)|(?:range|limits) of normal"
    r"(?: variation| variability)?)|normal|noraml|nromal|norml|nomral|nomal|normall|wnl|unremarkable)",
)
EEG = any_of(r"[vca]?eegs?|e\.e\.g\.?|electro-? ?encephalogra\w+")
STUDY = any_of(EEG.pattern, r"study|record(?:ing)?s?|trac(?:ing|e)s?|exam(?:ination)?|monitoring|telemetry|test|ltm")
KIND_OF_STUDY = any_of(
    r"awake|wake|waking|wakefulness|asleep|sleep|sleeping|drowsy|drowsiness|sedated|natural|light|stage|ii?|n2",
    r"routine|standard|digital|scalp|video|portable|bedside|ambulatory|continuous|prolonged|extended|long|term|home",
    r"deprived|adult|pa?ediatric|neonatal|inter-?ictal|inpatient|outpatient|overnight|resting|baseline|repeat|stat|icu",
    r"hours?|hr|day|minutes?|channel|\d{1,3}h?|one|two|three|for age|age appropriate|appearing|and|only|brief(?:ly)?",
)
DEGREE = any_of(
    r"(?:essential|entire|complete|mild|moderate|marked|severe|minimal|slight|gross|high|diffuse|clear|definite|"
    r"profound|significant|frank|extreme|perfect|striking|distinct|basical|non-?specifical|global|persistent)ly",
    r"very|quite|well|mild|moderate|severe|mildly to|mild to|moderately to|moderate to|overall|again|still|also",
    r"therefore|thus|now|considered(?: to be)?|(?:felt|judged|found|thought) to be|(?:read|interpreted|classified) as",
)
PART = any_of(
    r"background|rhythms?|activity|architecture|responses?|portions?|spindles?|features?|patterns?|variants?",
    r"changes?|correlates?|leads?|electrodes?|(?:over|on|in) the (?:left|right)",
)
ONE_STATE = any_of(r"(?:a?wake|waking|wakefulness|a?sleep|resting|inter-?ictal|baseline|background|otherwise)")

# Words that take a statement away from this recording, or from fact.
ELSEWHERE = any_of(
    r"previous(?:ly)?|prior|earlier|last|past|(?<!year.)(?<!month.)(?<!day.)(?<!week.)old|former|initial|first|original",
    r"outside (?:eeg|study|hospital)|yesterday(?:'s)?|ago|(?:19|20)\d\d|history|referr\w+|reason|known|mother|father",
    r"on admission|elsewhere",
    r"e[ck]g|electrocardiogra\w+|cardiac|heart|sinus|mri|ct|imaging|neurologic(?:al)?|physical|emg|blood",
)
HERE = any_of(r"this|today|today's|current|present")
SUPPOSED = any_of(
    r"if|whether|unless|should|would|recommend\w*|consider|advised?|request\w*|future|follow-?up",
    r"further (?:eegs?|stud\w+|monitoring|recording|testing)",
    r"(?:a|to) repeat|to (?:capture|detect|identify|evaluate|assess|look)|rule out|exclude|yield|sensitivity|people",
)
HEDGE = any_of(
    r"possibl[ey]|probabl[ey]|(?:un)?likely|borderline|questionabl[ey]|equivocal(?:ly)?|may|might|could|cannot|can't",
    r"uncertain|unclear|doubtful|perhaps|suspicious|suspected|presumably|either|versus|vs|query|near|nearly|almost",
)
NO_VERDICT = re.compile(
    r"\b(?:borderline|equivocal|inconclusive|indeterminate|uninterpretable|unreadable|non-?diagnostic|"
    r"technically (?:inadequate|unsatisfactory)|cannot be (?:interpreted|read)|no interpretable)\b"
)
UNFILLED = re.compile(
    r"normal(?: eeg)?\W{0,2}(?:/|or|and|vs\.?|versus)\W{0,2}(?:an? |\w{1,12}ly )?(?:ab)?normal(?: eeg|\W*$|[\]})])|"
    r"normal ?[:?] ?(?:yes|no)\b|normal eeg ?[:?] ?(?:yes|no)(?! \w)|\[ ?x? ?\]|[☐☒☑]"
)
NEGATION = any_of(
    r"no|not|without|nor|never|neither|nothing|none|absence of|free of|negative for|lack of|cannot|\w+n't"
)
TURN = any_of(r"but|however|although|though|whereas|yet|except|apart from|aside from|other than|besides")

# Findings. The first list only has to raise doubt about a normal verdict; the second is enough for a label.
FINDING = any_of(
    r"(?:poly)?spik(?:es?|ing)|sharp(?:ly|s|ened)?|slow(?:ing|ed|er)?|epilepti?o?(?:form|genic)|seizures?|ictal",
    r"status epilepticus|discharges?|[lgb]i?pds?|[bg]?i?pleds?|gpeds?|[tfo]irda|[lg]rda|triphasic|suppress\w+|focus",
    r"attenuat\w+|asymmetr\w+|asynchron\w+|disorgani[sz]\w+|poorly \w+|discontinu(?:ous|ity)|(?:un|non-?)reactive",
    r"encephalopath\w+|dysfunction|irritab\w+|hypsarrhythmia|(?:photo)?paroxysm\w+|photosensitiv\w+|dysrhythmi\w+",
    r"abnormal(?:ly|ity|ities)?|delta|theta|breach|coma|electrocerebral|isoelectric|flat|birds|eses",
    r"(?:absence of|lack of|loss of|absent|no) (?:an? |the )?(?:normal|posterior|alpha|pdr|reactivity)",
    r"(?:left|right)[ -](?:hemispher\w+|\w*(?:temporal|frontal|central|parietal|occipital))|on the (?:left|right)",
)
SURE_FINDING = any_of(
    r"epileptiform (?:discharges?|activity|abnormalit\w+)|(?:poly)?spikes?[- ](?:and[- ])?(?:slow[- ])?waves?",
    r"(?:temporal|frontal|\w+temporal|multifocal|generali[sz]ed) (?:spikes|sharp waves)|triphasic waves",
    r"(?:focal|diffuse|generali[sz]ed|background|temporal|hemispheric) slowing|burst[- ]suppression|hypsarrhythmia",
    r"(?:electrographic|electroclinical|subclinical) seizures?|status epilepticus|periodic discharges|pleds|[lg]pds",
    r"electrocerebral (?:inactivity|silence)|(?:mild|moderate|severe|diffuse) encephalopathy",
)
INNOCENT = any_of(
    r"normal variants?|benign|physiologic(?:al)?|expected|art[ie]fact\w*|wickets?|phantom|posts|vertex|of youth",
    r"small sharp spikes|(?:14|fourteen)\W+(?:and|&)\W+(?:6|six)|of drowsiness|hypnagogic",
)
LEADS_TO_FINDING = any_of(
    r"th(?:is|e|ere|ese)|an?|is|are|was|were|of|for|with|and|to|by|findings|evidence|presence|\d+|two|three|hz",
    r"show(?:s|ed|ing)|(?:demonstrat|reveal|captur|indicat|contain)\w+|remarkable|notable|significant|consistent",
    r"frequent|occasional|rare|abundant|intermittent|continuous|multiple|several|bursts|runs|marked|prominent",
    r"left|right|bilateral|independent|anterior|focal|generali[sz]ed|diffuse|interictal|non-?convulsive|lateralized",
    STUDY.pattern,
    DEGREE.pattern,
)
PASSING = re.compile(
    r"\?|\b0\b|\b(?:drows\w+|hyperventilation|overbreathing|appropriate|sleep|sedat\w+|resol\w+|absent|nil|negative|free|zero|ceased|cessation|"
    r"disappear\w+|ruled|excluded|against|resembl\w+|mimic\w*|evaluat\w+|assess\w+|concern\w*|suggestive|fail\w+)\b"
)
NOT_A_FINDING = any_of(
    r"(?:vertex|wicket|small|benign(?: \w+)?|positive occipital|positive) (?:sharp )?(?:sharp|spikes|epileptiform)",
    r"slow[- ]wave sleep|slow (?:\w+ )?eye|slow waves of youth|(?:slowing|theta)(?: \w+)? (?:of|in|with|during) "
    r"(?:drowsiness|hyperventilation)|(?:drowsy|physiologic(?:al)?|induced) slowing",
    r"(?:(?:diagnosis|possibility|suspicion|evaluation|concern|patients?) (?:of|for|with)|non-? ?epileptic|psychogenic)"
    r" (?:an? )?(?:\w+ )?seizures?|seizure disorder|seizures (?:can|may)",
    r"abnormal (?:e[ck]g|heart|cardiac|mri|ct|imaging|movements?|behaviou?rs?|sensations?)",
    r"abnormal (?:eeg|study|record\w*) (?:of|from|in) (?:\w+ )?(?:19|20)\d\d",
)
AFFIRMS = any_of(
    r"there (?:is|are|was|were)|(?<!associated )(?<!consistent )(?<!correlate )with|(?<!not )(?<!may )shows|now|today",
    r"and (?:the )?\w+ show(?:s|ed)|(?:(?<=, )|and |only )(?:frequent|occasional|rare|intermittent|left|right|an?)",
)
DENIED_AFTER = re.compile(
    r"(?:(?!\b(?:is|are|was|were|which|that|seen|noted)\b)[\w ,-]){0,50}?"
    r"(?:: ?(?:no|none|nil|absent|0)\b|\b(?:(?:is|are|was|were) (?:not|absent|no longer)|did not occur|"
    r"(?:has|have) (?:now )?resolved|not (?:seen|present)|(?:is|are|remains?) (?:still )?suspected)\b)"
)

# Kinds of document.
EEG_WORDS = any_of(
    r"alpha|theta|delta|photic|hyperventilation|10[-/]20|epileptiform|posterior (?:dominant )?rhythm|pdr|spindles?",
    r"montages?|spikes?|sharp waves?|slowing|hz|drowsiness|wakefulness",
)
EEG_LIKE_TEST = any_of(
    r"polysomnogra\w+|psg|sleep study|sleep latency test|hypopno?ea|nerve conduction|electromyogra\w+|sseps?|veps?",
    r"evoked (?:potentials?|responses?)",
)
OTHER_TEST = any_of(
    r"mri|ct|pet|spect|x-?ray|radiograph\w*|ultrasound|echocardiogra\w+|e[ck]g|electrocardiogra\w+|holter|biopsy",
    r"electroretino\w+|emg|scan|doppler",
)
CLINICAL_NOTE = any_of(
    r"dear|sincerely|discharge summary|hospital course|chief complaint|review of systems|physical exam\w*",
    r"(?:progress|clinic|consult\w*) note|consultation|in clinic|request form",
)
