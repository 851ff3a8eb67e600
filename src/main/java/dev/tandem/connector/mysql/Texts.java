package dev.tandem.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;

/** Decodes text in the server's character sets. Beyond Unicode's own encodings the server's tables decide, since Java's differ from them. */
final class Texts {
    interface Decoder {
        String decode(byte[] bytes, int at, int length);
    }

    static final int BINARY = 63;
    static final Decoder UTF8 = (bytes, at, length) -> new String(bytes, at, length, UTF_8);

    private static final Map<String, String> UNICODE =
            Map.of("ucs2", "UTF-16BE", "utf16", "UTF-16BE", "utf16le", "UTF-16LE", "utf32", "UTF-32BE");
    private static final int BYTE_VALUES = 256;

    private final MySqlNode node;
    private final Map<Integer, Decoder> decoders = new HashMap<>();

    Texts(MySqlNode node) {
        this.node = node;
    }

    Decoder of(int collation) {
        return decoders.computeIfAbsent(
                collation, id -> node.server().collation(id).map(this::decoder).orElse(UTF8));
    }

    Decoder of(String collation) {
        return decoder(new Server.Collation(
                collation, Server.characterSetOf(collation), node.server().mostBytes(collation)));
    }

    private Decoder decoder(Server.Collation collation) {
        String name = collation.characterSet();
        if (name.startsWith("utf8") || name.equals("binary")) {
            return UTF8;
        } else if (UNICODE.containsKey(name)) {
            Charset charset = Charset.forName(UNICODE.get(name));
            return (bytes, at, length) -> new String(bytes, at, length, charset);
        } else if (collation.mostBytes() > 1) {
            return (bytes, at, length) -> IntStream.range(at, at + length).allMatch(i -> bytes[i] >= 0)
                    ? UTF8.decode(bytes, at, length)
                    : askServer(HexFormat.of().formatHex(bytes, at, at + length), name);
        }
        String table = askServer(
                IntStream.range(0, BYTE_VALUES)
                        .mapToObj(value -> HexFormat.of().toHexDigits((byte) value))
                        .collect(joining()),
                name);
        return (bytes, at, length) -> {
            char[] text = new char[length];
            for (int i = 0; i < length; i++) {
                text[i] = table.charAt(bytes[at + i] & 0xff);
            }
            return new String(text);
        };
    }

    private String askServer(String hex, String characterSet) {
        return node.control().one(String.class, "SELECT CONVERT(_" + characterSet + " x'" + hex + "' USING utf8mb4)");
    }
}
