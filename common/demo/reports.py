"""Invented reports that describe a session's signals, with the habits that mislead a text classifier."""

from numpy.random import Generator

from common.demo.sessions import FOCI, Session, pick

# Conclusions, each with its percentage of the label's reports.
PLAIN = {
    "normal": {
        "{heading} Normal EEG.": 24,
        "{heading} This is a normal EEG in wakefulness and drowsiness.": 22,
        "{heading} Normal study for a patient of this age.": 17,
    },
    "abnormal": {
        "{heading} Abnormal EEG on account of {finding}.": 26,
        "{heading} This EEG is abnormal. It shows:\n1. {Finding}.": 25,
        "{heading} An abnormal study, with {finding}.": 14,
    },
}
AWKWARD = {
    "normal": {
        "{heading} The tracing is unremarkable, with well organized rhythms and nothing epileptiform.": 8,
        "{heading} Taking the patient's age, medication and state of alertness into account, the "
        "rhythms seen today are normal.": 7,
        "{heading} Normal EEG but abnormal EKG, with an irregular rhythm.": 3,
        "ABNORMAL DISCHARGES: None.\n{heading} Normal EEG.": 3,
        "{heading} No abnormal slowing and no spikes were found. Normal EEG.": 3,
        "{heading} An essentially normal EEG.": 3,
        "{heading} This EEG is within normal limits.": 3,
        "{heading} Last year's EEG was abnormal. The present one is normal.": 3,
        "": 4,
    },
    "abnormal": {
        "{heading} The recording is notable for {finding}.": 8,
        "{heading} Reviewed in both referential and bipolar montages, the tracing contains {finding} "
        "and is therefore abnormal.": 7,
        "{heading} This is a normal EEG due to:\n1. {Finding}.\n2. A poorly sustained background.": 3,
        "ABNORMAL DISCHARGES: As described above.\n{heading} Abnormal EEG with {finding}.": 3,
        "Awake: Normal\nDrowsy: {Finding}\n{heading} Abnormal EEG, most clearly in drowsiness.": 4,
        "{heading} This EEG is not normal: there is evidence of {finding}.": 3,
        "{heading} The earlier EEG was read as normal. Today's recording, made under much the same "
        "conditions, is abnormal because of {finding}.": 3,
        "": 4,
    },
}
HEADINGS = [
    *["IMPRESSION"] * 12,
    *["Interpretation", "CLINICAL INTERPRETATION", "IMPRESSION/CLINICAL CORRELATION", "Conclusion"],
]
FINDINGS = {
    "diffuse slowing": "{degree} diffuse slowing of the background",
    "focal slowing": "{degree} focal slowing over the {region} region",
    "spikes": "{size} spikes arising from the {region} region",
    "spike-wave": "{size} bursts of generalized 3 Hz spike and wave",
}
OBSERVATIONS = {
    "normal": [
        "There is no focal slowing, and no spikes or sharp waves appear.",
        "The two hemispheres are symmetric throughout.",
        "Drowsiness brings the expected central theta, without epileptiform discharges.",
    ],
    "abnormal": ["The record shows {finding}.", "We also see {finding}.", "Of note: {finding}."],
}
CORRELATIONS = {
    "normal": ["One routine study cannot rule out epilepsy.", "Consider a longer study if events recur."],
    "abnormal": ["This points to cerebral dysfunction.", "Imaging and a follow-up study are advised."],
}
HISTORIES = ["staring spells", "a fall", "new confusion", "fainting", "headaches", "a first convulsion"]
MEDICATIONS = ["None", "Levetiracetam", "Lamotrigine, sertraline", "Aspirin, metoprolol", "Phenytoin"]
ARTEFACTS = ["Blinks are seen frontally", "Muscle obscures some pages", "One electrode pops at times"]
NOT_AN_EEG_REPORT = (
    b"NERVE CONDUCTION STUDY\nREASON: Tingling in both hands.\nFINDINGS: Median and ulnar responses were "
    b"measured on each side. Latencies and amplitudes are as expected.\nIMPRESSION: Normal nerve conduction."
)


def write_report(rng: Generator, session: Session, conclusion: str) -> bytes:
    """The session's report, ending in `conclusion`: one of `PLAIN` or `AWKWARD`."""
    subject, heading = session.subject, pick(rng, HEADINGS)
    lines = [
        f"CLINICAL HISTORY: {session.age} year old {'woman' if subject.sex == 'F' else 'man'} "
        f"referred after {pick(rng, HISTORIES)}.",
        f"MEDICATIONS: {pick(rng, MEDICATIONS)}.",
        f"INTRODUCTION: Scalp electrodes were placed by the 10-20 system for a "
        f"{pick(rng, ['routine', 'bedside'])} digital recording, with the patient awake and at times drowsy.",
        f"DESCRIPTION OF THE RECORD: With the eyes closed, the posterior rhythm runs at "
        f"{subject.posterior_hz(session.finding):.1f} Hz, near {round(6 * subject.gain) * 5} \xb5V. "
        f"Some faster activity lies over the front of the head. {pick(rng, OBSERVATIONS[session.label])} "
        f"{pick(rng, ARTEFACTS)}.",
        f"HR: {rng.integers(55, 100)} bpm",
        conclusion,
    ]
    if conclusion:
        own_heading = "" if "CORRELATION" in heading else "CLINICAL CORRELATION: "
        lines.append(own_heading + pick(rng, CORRELATIONS[session.label]))
    heading += pick(rng, [":", ":", ":", ":", ":\n", "\n"])
    finding = _describe(session)
    text = "\n".join(lines).format(heading=heading, finding=finding, Finding=finding[:1].upper() + finding[1:])
    exports = [*[("\n", "utf-8")] * 6, ("\r\n", "latin-1"), ("\N{LINE SEPARATOR}", "utf-8"), (" ", "utf-8")]
    line_break, encoding = pick(rng, exports)
    return text.replace("\n ", "\n").replace("\n", line_break).encode(encoding)


def _describe(session: Session) -> str:
    if not (finding := session.finding):
        return ""
    degree, size = ("mild", "low-voltage") if finding.strength < 0.55 else ("marked", "prominent")
    return FINDINGS[finding.kind].format(degree=degree, size=size, region=FOCI[finding.focus])
