import pytest

from codex_hooks.gate.decide import Case, Facts, decide

# now, before, what else is true -> the case
TABLE = """
passed   failed   certain                  PASSED
unknown  passed   certain                  NOT_RUN
crashed  passed   certain                  BROKE_CHECK
crashed  failed   certain                  BROKE_CHECK
crashed  passed                            NOT_RUN
crashed  unknown  implicated               BROKE_CHECK
crashed  unknown                           NOT_RUN
crashed  crashed  certain implicated       NOT_RUN
crashed  passed   idle certain implicated  NOT_RUN
failed   passed   certain                  BROKE
failed   passed   certain own              BROKE
failed   passed   own others               NEW_UNSURE
failed   passed   others                   ELSEWHERE
failed   passed   idle certain others      ELSEWHERE
failed   failed   certain own              NEW
failed   failed   own                      NEW_UNSURE
failed   crashed  certain own              NEW_UNSURE
failed   crashed  certain others           ELSEWHERE
failed   unknown  others                   ELSEWHERE
failed   failed   certain grown            HIDDEN_NEW
failed   failed   grown                    DEBT
failed   failed   certain                  DEBT
""".strip().splitlines()


@pytest.mark.parametrize("row", TABLE)
def test_the_decision(row):
    now, before, *flags, case = row.split()
    facts = Facts(
        now=now,
        before=before,
        acted="idle" not in flags,
        is_certain="certain" in flags,
        own="own" in flags,
        others="others" in flags,
        is_implicated="implicated" in flags,
        has_grown="grown" in flags,
    )
    assert decide(facts) is Case[case]


def test_the_table_has_every_case():
    assert {row.split()[-1] for row in TABLE} == {case.name for case in Case}
