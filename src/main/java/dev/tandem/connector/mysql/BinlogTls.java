package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNullElse;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.tls.HostnameVerifier;
import org.mariadb.jdbc.client.tls.MariaDbX509DeferredIdentityTrustManager;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.export.SslMode;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;
import org.mariadb.jdbc.plugin.tls.TlsSocketPluginLoader;

/** Gives the log's connection the TLS that the URL asks of the driver. All checks are done before the login. */
final class BinlogTls {
    private final Configuration settings;
    private final HostAddress address;
    private final SslMode mode;

    BinlogTls(Configuration settings) {
        this.settings = settings;
        this.address = settings.addresses().get(0);
        this.mode = requireNonNullElse(address.sslMode, settings.sslMode());
    }

    /** As Debezium knows the modes. It has none that checks a certificate only if the server offers one. */
    String modeName() {
        return (mode == SslMode.ALLOW ? SslMode.VERIFY_FULL : mode).getValue();
    }

    /** Never VERIFY_IDENTITY: the library would check the name that DNS gives for the address, and not the URL's. */
    void secure(BinaryLogClient client) {
        if (mode != SslMode.DISABLE) {
            client.setSSLMode(mode == SslMode.ALLOW ? SSLMode.PREFERRED : SSLMode.REQUIRED);
            client.setSslSocketFactory(this::secured);
        }
    }

    private SSLSocket secured(Socket plain) throws SocketException {
        try {
            TlsSocketPlugin plugin = TlsSocketPluginLoader.get(settings.tlsSocketType());
            ExceptionFactory errors = new ExceptionFactory(settings, address);
            TrustManager[] trust = {new Judge((X509TrustManager) plugin.getTrustManager(settings, errors, address)[0])};
            SSLSocket socket = plugin.createSocket(
                    plain, TlsSocketPlugin.newSslSocketFactory(plugin.getKeyManager(settings, errors), trust, errors));
            socket.setSSLParameters(restricted(socket.getSSLParameters()));
            return socket;
        } catch (SQLException | IOException e) {
            throw (SocketException) new SocketException(e.getMessage()).initCause(e);
        }
    }

    private SSLParameters restricted(SSLParameters parameters) {
        listed(settings.enabledSslProtocolSuites()).ifPresent(parameters::setProtocols);
        listed(settings.enabledSslCipherSuites()).ifPresent(parameters::setCipherSuites);
        if (!HostnameVerifier.isIPv4(address.host) && address.host.matches("[A-Za-z0-9.-]*[A-Za-z0-9]")) {
            parameters.setServerNames(List.of(new SNIHostName(address.host)));
        }
        return parameters;
    }

    private static Optional<String[]> listed(@Nullable String names) {
        return Optional.ofNullable(names).map(text -> text.split("[,;\\s]+"));
    }

    /** Adds the checks that the driver makes after its handshake, where the library leaves no room for them. */
    private final class Judge implements X509TrustManager {
        private final X509TrustManager drivers;

        Judge(X509TrustManager drivers) {
            this.drivers = drivers;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            drivers.checkServerTrusted(chain, type);
            // Without a trust store, the driver lets any certificate pass and has the login vouch for it. The library's
            // login cannot.
            if (drivers instanceof MariaDbX509DeferredIdentityTrustManager lenient
                    && lenient.getFingerprint() != null) {
                throw new CertificateException(
                        "the server's certificate is not trusted; name its issuer with serverSslCert in the url");
            }
            try {
                if (mode == SslMode.VERIFY_FULL || mode == SslMode.ALLOW) {
                    HostnameVerifier.verify(address.host, chain[0], 0);
                }
            } catch (SSLException e) {
                throw new CertificateException(e.getMessage(), e);
            }
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            drivers.checkClientTrusted(chain, type);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return drivers.getAcceptedIssuers();
        }
    }
}
