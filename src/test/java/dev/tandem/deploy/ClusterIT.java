package dev.tandem.deploy;

import static dev.tandem.deploy.Chart.FOLDER;
import static dev.tandem.deploy.Chart.LEAST;
import static dev.tandem.deploy.Chart.MOST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The chart against a real API server, in a namespace that enforces the restricted Pod Security Standard. */
class ClusterIT {
    private static final String KINDS =
            "statefulset,service,configmap,pdb,cronjob,ingress,networkpolicy,servicemonitor,prometheusrule";

    private Cluster cluster;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException, GeneralSecurityException {
        cluster = new Cluster(directory);
        cluster.start();
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void installsUpgradesAndUninstalls() {
        // Unlike an install, this takes in the test pods, and fails on an unknown field or a pod that is not hardened.
        cluster.kubectl(
                        Chart.with(MOST).manifests(),
                        "create",
                        "--filename=-",
                        "--dry-run=server",
                        "--validate=strict",
                        "--warnings-as-errors")
                .orThrow();

        assertThat(cluster.helm("install", "prod", FOLDER, LEAST, "--set=persistence.storageClass=fast"))
                .contains("kubectl -n data exec prod-tandem-0 -- tandem status", "No alerts are installed");
        assertThat(objects()).hasSize(5);

        assertThat(cluster.helm("upgrade", "prod", FOLDER, LEAST, MOST))
                .contains("create job archive-1 --from cronjob/prod-tandem-archive")
                .doesNotContain("No alerts are installed");
        assertThat(objects()).hasSize(12);

        cluster.kubectl("", "create", "job", "archive-1", "--from=cronjob/prod-tandem-archive")
                .orThrow();
        assertThat(cluster.get("job/archive-1").at("/spec/completionMode").asString())
                .isEqualTo("Indexed");
        assertThat(cluster.get("cronjob/prod-tandem-archive")
                        .at("/spec/suspend")
                        .asBoolean())
                .isTrue();

        cluster.helm("uninstall", "prod");
        assertThat(objects()).isEmpty();
    }

    /** The test stands in for the kubelet, and reports how each container has ended. */
    @Test
    @EnabledIfSystemProperty(named = "controllers", matches = "true", disabledReason = "scripts/test-chart runs it")
    void runsAShareAgainAfterAFailureButNotAfterFindings() throws IOException {
        cluster.helm("install", "prod", FOLDER, LEAST, MOST);
        cluster.startControllers("job,statefulset");
        cluster.kubectl("", "create", "job", "audit", "--from=cronjob/prod-tandem-audit")
                .orThrow();
        eventually(() -> {
            assertThat(names("pod,pvc", "app.kubernetes.io/component=daemon"))
                    .containsExactly(
                            "pod/prod-tandem-0",
                            "pod/prod-tandem-1",
                            "persistentvolumeclaim/data-prod-tandem-0",
                            "persistentvolumeclaim/data-prod-tandem-1");
            assertThat(names("pod", "app.kubernetes.io/component=share")).hasSize(3);
        });

        assertThat(names("pod", "batch.kubernetes.io/controller-uid")).hasSize(3);

        for (int share = 0; share < 3; share++) {
            end(podsOf(share).get(0), share);
        }

        eventually(() -> assertThat(podsOf(2)).hasSize(2));
        assertThat(podsOf(1)).hasSize(1);
        assertThat(cluster.get("job/audit").at("/status/failedIndexes").asString())
                .isEqualTo("1");
        assertThat(cluster.get("job/audit").at("/status/completedIndexes").asString())
                .isEqualTo("0");
    }

    private static void eventually(Runnable assertion) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(assertion::run);
    }

    private void end(String pod, int exitStatus) {
        String status = """
                {"status": {"phase": "%s", "containerStatuses": [{"name": "tandem", "state": {"terminated": {"exitCode": %d}}}]}}
                """.formatted(exitStatus == 0 ? "Succeeded" : "Failed", exitStatus);
        cluster.kubectl("", "patch", pod, "--subresource=status", "--type=merge", "--patch=" + status)
                .orThrow();
    }

    private List<String> podsOf(int share) {
        return names("pod", "batch.kubernetes.io/job-completion-index=" + share);
    }

    private List<String> objects() {
        return names(KINDS, "app.kubernetes.io/instance=prod");
    }

    private List<String> names(String kinds, String selector) {
        return cluster.kubectl("", "get", kinds, "--selector=" + selector, "--output=name")
                .orThrow()
                .lines()
                .toList();
    }
}
