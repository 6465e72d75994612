"""What the chart makes of its values, and which it refuses."""

import json
import re
import unittest

import yaml

from chart import nested, render, workload
from processes import ROLES, ROOT, run, scratch_folder

SOURCE = "config sources shop-stripe "


class ValuesTest(unittest.TestCase):
    def refusal(self, path, value):
        with self.assertRaises(AssertionError) as refused:
            render("minimal", nested(path, value))
        return str(refused.exception)

    def test_mistake_is_refused_with_its_cause(self):
        for path, value, cause in [
            ("roles legder replicas", 2, "legder"),
            ("roles api replica", 2, "replica"),
            ("roles api maxUnavailable", 0, "maxUnavailable"),
            ("config listen api", "0.0.0.0:9000", "listen"),
            ("config kafak", {}, "kafak"),
            ("config kafka bootstrap.servers", "", "needs bootstrap.servers"),
            ("config database password", "${file:/secrets/password}", "a Secret and one of its keys"),
            ("image repository", "", "image.repository is required"),
            ("roles ingest heapMiB", 1024, "it needs 1390Mi"),
            ("defaults javaOptions", "-Xmx4g", "Use heapMiB"),
            ("ingress enabled", True, "ingress.host is required"),
            ("networkPolicy enabled", True, "privateFrom"),
            ("monitoring alertRules", True, "needs monitoring.podMonitor"),
        ]:
            with self.subTest(path):
                self.assertIn(cause, self.refusal(path, value))

    def test_secret_that_is_written_out_is_refused_and_not_printed(self):
        for path, value in [
            ("config database password", "hunter2"),
            ("config database url", "jdbc:postgresql://db/semel?password=hunter2"),
            ("config operators oncall", "hunter2"),
            ("config operators support token", "hunter2"),
            ("config merchants shop api-keys", ["hunter2"]),
            ("config kafka ssl.keystore.password", "hunter2"),
            ("roles ledger config kafka sasl.jaas.config", 'Module required username="a" password="hunter2";'),
            (SOURCE + "secrets", ["hunter2"]),
            (SOURCE + "secrets", [{"name": "old", "value": "hunter2"}]),
            (SOURCE + "api key", "hunter2"),
            (SOURCE + "forward secret", "hunter2"),
            ("config sign-on client-secret", "hunter2"),
            ("config merchants shop api-keys", [{"name": "reports", "key": "hunter2", "scopes": ["read"]}]),
            (SOURCE + "forward url", "https://shop:hunter2@shop.example/"),
            (SOURCE + "basic-auth password", "hunter2"),
        ]:
            with self.subTest(path):
                refusal = self.refusal(path, value)
                self.assertIn("holds a secret", refusal)
                self.assertNotIn("hunter2", refusal)

    def test_setting_that_only_sounds_like_a_secret_is_taken(self):
        objects = render("minimal", nested(SOURCE + "order-metadata-key", "order"))
        self.assertIn("order-metadata-key: order", str(objects))

    def test_each_role_mounts_only_its_own_secrets(self):
        objects = render("production", {})
        mounted = {role: {item["path"]
                          for volume in workload(objects, role)["template"]["spec"]["volumes"] if "projected" in volume
                          for source in volume["projected"]["sources"] for item in source["secret"]["items"]}
                   for role in ROLES}
        servers = {"kafka/semel", "postgres/password", "postgres/ca.crt"}
        self.assertEqual(mounted, {
            "ingest": {"kafka/ingest", "stripe/webhook"},
            "dedup": {"kafka/semel"},
            "ledger": servers,
            "forward": servers | {"shop/handler"},
            "api": servers | {"operators/oncall", "operators/support", "shop/api-key", "stripe/api-key"}})

    def test_role_overrides_a_default_with_zero_or_nothing(self):
        objects = render("minimal", {
            "defaults": {"podSecurityContext": {"runAsUser": None}},
            "roles": {"forward": {"replicas": 0, "spreadOver": []}}})
        self.assertEqual([workload(objects, role)["replicas"] for role in ("forward", "ledger")], [0, 2])
        pod = workload(objects, "forward")["template"]["spec"]
        self.assertNotIn("topologySpreadConstraints", pod)
        self.assertNotIn("runAsUser", pod["securityContext"])

    def test_schema_has_every_section_of_the_configuration(self):
        table = (ROOT / "docs/configuration.md").read_text().split("## Settings")[1].split("\n## ")[0]
        schema = json.loads((ROOT / "deploy/helm/semel/values.schema.json").read_text())
        self.assertEqual(set(schema["definitions"]["config"]["properties"]),
                         set(re.findall(r"^\| `([a-z-]+)", table, re.MULTILINE)) - {"embedded"})

    def test_chart_names_this_version_of_semel(self):
        version = yaml.safe_load((ROOT / "deploy/helm/semel/Chart.yaml").read_text())["appVersion"]
        self.assertEqual(version, re.search("<version>(.*?)<", (ROOT / "cli/pom.xml").read_text())[1])

    def test_alerts_pass_their_own_tests_and_ignore_another_installation(self):
        folder = scratch_folder(self.addCleanup)
        rules = render("production", {})["PrometheusRule", "semel"]["spec"]
        (folder / "alerts.yml").write_text(json.dumps(rules))
        suite = yaml.safe_load((ROOT / "monitoring/alerts-test.yml").read_text())
        for test in suite["tests"]:
            test["input_series"] = [
                {**each, "series": labelled(each["series"], installation)}
                for each in test.get("input_series", []) for installation in ("default/semel", "another/semel")]
            test.pop("promql_expr_test", None)
            for check in test.get("alert_rule_test", []):
                for alert in check.get("exp_alerts", []):
                    alert["exp_labels"]["installation"] = "default/semel"
        suite["tests"].append({
            "interval": "1m",
            "input_series": [{"series": labelled("semel_stage_up", "another/semel"), "values": "1x30"}],
            "promql_expr_test": [{
                "expr": 'count(ALERTS{alertname="SemelNotReporting",alertstate="firing"})', "eval_time": "20m",
                "exp_samples": [{"labels": "{}", "value": 1}]}]})
        (folder / "test.yml").write_text(json.dumps(suite))
        run("promtool", "test", "rules", folder / "test.yml")


def labelled(series, installation):
    name, _, labels = series.partition("{")
    return f'{name}{{installation="{installation}",{labels or "}"}'
