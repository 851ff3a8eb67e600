package dev.tandem.cli;

import dev.tandem.config.HttpSettings;
import dev.tandem.ddl.text.ScriptText;
import dev.tandem.job.DataDirectory;
import dev.tandem.model.TandemException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The daemon that a verb asks. */
sealed interface Server {
    String NO_DAEMON = "NO_DAEMON";

    URI address();

    String token();

    TandemException silent(String cause);

    TandemException wrongToken();

    /** The one that owns a data directory. A restart gives it another token, and perhaps another port. */
    record Local(DataDirectory data) implements Server {
        @Override
        public URI address() {
            return data.address().orElseThrow(this::wrongToken);
        }

        @Override
        public String token() {
            return data.token();
        }

        @Override
        public TandemException silent(String cause) {
            return wrongToken();
        }

        /** Whoever has the port now is not ours. */
        @Override
        public TandemException wrongToken() {
            return TandemException.temporary(
                    NO_DAEMON,
                    "no daemon answers for data-dir " + data
                            + "; start one with 'tandem run', or name its file with -c");
        }
    }

    record Remote(URI address, String token) implements Server {
        static Remote of(String url, @Nullable Path tokenFile, Map<String, String> environment) {
            URI address = HttpSettings.url(url.contains("://") ? url : "http://" + url)
                    .orElseThrow(() -> TandemException.refused(
                            "BAD_USAGE",
                            "--server must be a URL such as https://tandem.example.com, without a password in it"));
            String token = (tokenFile != null
                            ? ScriptText.read(tokenFile)
                            : environment.getOrDefault("TANDEM_TOKEN", ""))
                    .strip();
            if (!token.matches("[!-~]+")) {
                throw TandemException.refused(
                        "BAD_USAGE",
                        "--server needs one of the daemon's http.tokens; put it, and nothing else, into TANDEM_TOKEN or a --token-file");
            }
            return new Remote(address, token);
        }

        @Override
        public TandemException silent(String cause) {
            return TandemException.temporary(
                    NO_DAEMON, "no daemon answers at " + address + " (" + cause + "); check --server");
        }

        @Override
        public TandemException wrongToken() {
            return TandemException.refused(
                    "UNAUTHORIZED", address + " does not know this token; use one of its http.tokens");
        }

        @Override
        public String toString() {
            return address.toString();
        }
    }
}
