"""What kustomize makes of `kubernetes/`. Nothing here opens a connection."""

import copy
import os
import shutil
import subprocess
import tomllib
from ipaddress import ip_address, ip_network
from pathlib import Path

import pytest
import yaml
from kubernetes_validate import utils as schemas

from bridge.config.settings import Settings

FOLDER = Path(__file__).parents[2] / "kubernetes"
OLDEST = "1.25"
BRIDGE, BROWSERS = "StatefulSet/tabbridge", "Deployment/tabbridge-browsers"


@pytest.fixture(scope="module")
def built():
    if not shutil.which("kubectl"):
        assert not os.environ.get("CI"), "CI must have kubectl"
        pytest.skip("needs kubectl")
    text = subprocess.run(["kubectl", "kustomize", FOLDER], stdout=subprocess.PIPE, check=True).stdout
    return {f"{each['kind']}/{each['metadata']['name']}": each for each in yaml.safe_load_all(text)}


def pod(workload):
    return workload["spec"]["template"]["spec"]


def container(workload):
    return pod(workload)["containers"][0]


def labels(workload):
    return workload["spec"]["template"]["metadata"]["labels"]


@pytest.mark.parametrize("version", [OLDEST, schemas.latest_version()])
def test_every_object_fits_kubernetes_own_schema(built, version):
    assert {BRIDGE, BROWSERS, "HorizontalPodAutoscaler/tabbridge-browsers"} < built.keys()
    for each in built.values():
        assert version.startswith(schemas.validate(each, version, strict=True))


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda each: container(each).update(readynessProbe={}), "readynessProbe"),
        (lambda each: container(each)["ports"][0].update(containerPort="3000"), "integer"),
        (lambda each: each["spec"].pop("selector"), "selector"),
        (lambda each: each.update(apiVersion="apps/v1beta1"), "find schema"),
    ],
)
def test_a_mistake_does_not(built, spoil, complaint):
    spoil(spoiled := copy.deepcopy(built[BROWSERS]))
    with pytest.raises((schemas.ValidationError, schemas.SchemaNotFoundError)) as raised:
        schemas.validate(spoiled, OLDEST, strict=True)
    assert complaint in raised.value.message


def test_the_objects_agree_with_each_other_and_with_the_config(built):
    bridge, browsers = built[BRIDGE], built[BROWSERS]
    settings = Settings.model_validate(tomllib.loads(built["ConfigMap/tabbridge"]["data"]["tabbridge.toml"]))
    assert container(bridge)["image"] == container(browsers)["image"] != "tabbridge"
    for workload in (bridge, browsers):
        service = built[f"Service/{workload['metadata']['name']}"]["spec"]
        assert service["selector"] == workload["spec"]["selector"]["matchLabels"] == labels(workload)
        ports = {port["name"]: port["containerPort"] for port in container(workload)["ports"]}
        assert {port["targetPort"]: port["port"] for port in service["ports"]} == ports
        volumes = [
            *pod(workload)["volumes"],
            *(each["metadata"] for each in workload["spec"].get("volumeClaimTemplates", [])),
        ]
        assert {each["name"] for each in container(workload)["volumeMounts"]} == {each["name"] for each in volumes}
        assert not any("subPath" in each for each in container(workload)["volumeMounts"])
        assert pod(workload)["enableServiceLinks"] is pod(workload)["automountServiceAccountToken"] is False
    assert built["Service/tabbridge-browsers"]["spec"]["clusterIP"] == "None"
    assert [port["containerPort"] for port in container(bridge)["ports"]] == [settings.port, settings.console_port]
    assert pod(bridge)["terminationGracePeriodSeconds"] >= settings.drain_timeout + 20
    assert pod(browsers)["terminationGracePeriodSeconds"] >= settings.person_timeout + settings.call_timeout + 60


def allows(built, direction, own, port, *, peer=None, namespace=None, address=None):
    """Whether the policies let the pod with the labels `own` talk to a pod, by its labels and its namespace's, or an address."""

    def selects(selector, has):
        assert selector.keys() <= {"matchLabels"}
        return selector.get("matchLabels", {}).items() <= has.items()

    def matches(rule):
        if block := rule.get("ipBlock"):
            inside = [
                address and ip_address(address) in ip_network(each)
                for each in (block["cidr"], *block.get("except", []))
            ]
            return inside[0] and not any(inside[1:])
        there = (
            selects(rule["namespaceSelector"], namespace or {}) if "namespaceSelector" in rule else namespace is None
        )
        return peer is not None and there and selects(rule.get("podSelector", {}), peer)

    side = {"ingress": "from", "egress": "to"}[direction]
    policies = [each["spec"] for each in built.values() if each["kind"] == "NetworkPolicy"]
    binding = [
        each for each in policies if selects(each["podSelector"], own) and direction.title() in each["policyTypes"]
    ]
    return not binding or any(
        (not rule.get("ports") or port in [each["port"] for each in rule["ports"]])
        and (not rule.get(side) or any(map(matches, rule[side])))
        for policy in binding
        for rule in policy.get(direction, [])
    )


def test_only_the_bridge_reaches_a_server_and_a_page_reaches_only_the_public_web(built):
    bridge, browsers = labels(built[BRIDGE]), labels(built[BROWSERS])
    client, system = {"tabbridge-client": "true"}, {"kubernetes.io/metadata.name": "kube-system"}
    assert allows(built, "egress", bridge, 3000, peer=browsers)
    assert allows(built, "ingress", browsers, 3000, peer=bridge)
    for stranger in (
        {"peer": browsers},
        {"peer": {}},
        {"peer": bridge, "namespace": client},
        {"address": "203.0.113.7"},
    ):
        assert not allows(built, "ingress", browsers, 3000, **stranger)

    assert allows(built, "ingress", bridge, 8931, peer={}, namespace=client)
    assert not allows(built, "ingress", bridge, 8931, peer={}, namespace=system)
    assert not allows(built, "ingress", bridge, 8932, peer=browsers)

    assert allows(built, "egress", browsers, 53, peer={"k8s-app": "kube-dns"}, namespace=system)
    assert allows(built, "egress", browsers, 443, address="203.0.113.7")
    assert not allows(built, "egress", browsers, 3000, peer=browsers, address="203.0.113.7")
    for private in ("10.96.0.1", "172.20.0.1", "192.168.1.1", "100.100.0.1", "169.254.1.1", "fd00::1"):
        assert not any(allows(built, "egress", browsers, port, address=private) for port in (80, 443))
