package dev.tandem.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tandem.model.TandemException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseUrlTest {
    private static DatabaseUrl of(String typed) {
        return DatabaseUrl.of(typed, problem -> TandemException.refused("BAD", problem));
    }

    @ParameterizedTest
    @CsvSource({
        "postgres://db/shop, jdbc:postgresql://db/shop, , ",
        "POSTGRESQL://app@db:5433/shop?sslmode=require&connect_timeout=3, jdbc:postgresql://db:5433/shop?sslmode=require&connectTimeout=3, app, ",
        "postgres://a%40b:p%2Fw+d@[::1]/shop, jdbc:postgresql://[::1]/shop, a@b, p/w+d",
        "mysql://app:p@ss@db/shop?ssl-mode=VERIFY_IDENTITY&ssl-ca=/ca.pem, jdbc:mysql://db/shop?sslMode=VERIFY_IDENTITY&serverSslCert=/ca.pem, app, p@ss",
        "mysql://db/shop?ssl-ca=/ca.pem, jdbc:mysql://db/shop?serverSslCert=/ca.pem&sslMode=verify-ca, , ",
        "jdbc:mariadb://db/shop?any_thing=1, jdbc:mariadb://db/shop?any_thing=1, , "
    })
    void readsTheClientsForms(String typed, String jdbc, String user, String password) {
        assertThat(of(typed)).isEqualTo(new DatabaseUrl(jdbc, user, password));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://app:secret@db/shop?ssl_mode=REQUIRED",
                "postgres://app:secret@/shop?host=/run",
                "postgres://app:secret%@db/shop",
                "postgres://db:5432/shop?password=p@secret",
                "mysql://app:secret?x@db/shop"
            })
    void refusesWhatTheDriverWouldMisread(String typed) {
        assertThatThrownBy(() -> of(typed)).isInstanceOf(TandemException.class).hasMessageNotContaining("secret");
    }
}
