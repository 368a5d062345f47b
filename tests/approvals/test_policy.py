import random

from bridge.approvals.policy import Policy
from bridge.catalog.permission import Permission
from bridge.catalog.tools import PageTool
from bridge.config.settings import Rules

SHOP, AD = "https://shop.example", "https://ads.example"
HINTS = ["readOnlyHint", "consequentialHint", "destructiveHint", "untrustedContentHint"]


def verdict(policy, origin=SHOP, hints=(), name="pay"):
    return policy.permission(PageTool(name, "", origin, hints=frozenset(hints)), name, SHOP)


def test_no_hint_and_no_waiver_loosens_a_rule_that_the_operator_wrote():
    dice = random.Random(3)
    for _ in range(300):
        lists = {key: dice.choice([[], ["p*"], ["other"]]) for key in Rules.model_fields if key.endswith("tools")}
        rules = Rules(**lists, read_only=dice.random() < 0.3)
        got = verdict(Policy({SHOP}, [rules]), hints=dice.sample(HINTS, dice.randrange(4)))
        if rules.deny_tools == ["p*"]:
            assert got is Permission.DENY
        elif rules.approve_tools == ["p*"]:
            assert got in (Permission.ASK, Permission.NOT_READ_ONLY)


def test_a_page_cannot_dodge_a_denial_by_its_spelling():
    assert verdict(Policy({SHOP}, [Rules(deny_tools=["delete_*"])]), name="Delete.all") is Permission.DENY


def test_a_sites_restrictions_bind_its_frames_and_its_waivers_do_not():
    waiver = Rules(waive_tools=["pay"], deny_tools=["wipe"])
    for policy in (Policy({SHOP}, [waiver]), Policy({SHOP}, [], [{SHOP: waiver}])):
        assert verdict(policy, SHOP, ["consequentialHint"]) is Permission.WAIVE
        assert verdict(policy, AD, ["consequentialHint"]) is Permission.ASK
        assert verdict(policy, AD, name="wipe") is Permission.DENY
