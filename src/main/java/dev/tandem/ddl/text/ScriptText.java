package dev.tandem.ddl.text;

import dev.tandem.model.TandemException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns a script file's bytes into text. */
public final class ScriptText {
    public static final int MOST_BYTES = 128 << 20;

    private ScriptText() {}

    /** Takes UTF-8, and UTF-16 with a byte order mark. */
    public static String read(InputStream in, String name) {
        try {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw unreadable(name + " is larger than 128 MB; dump the schema without its data");
            }
            StringWriter text = new StringWriter(bytes.length);
            new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
            if (text.getBuffer().length() > 1
                    && text.getBuffer().substring(0, 2).contains("\0")) {
                throw new CharacterCodingException();
            }
            return text.toString().replace("\r\n", "\n");
        } catch (CharacterCodingException e) {
            throw unreadable(name + " is not UTF-8 text; save it as UTF-8, or as UTF-16 with a byte order mark");
        } catch (IOException e) {
            throw unreadable(name + " cannot be read (" + e.getMessage() + ")");
        }
    }

    public static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString());
        } catch (IOException e) {
            throw unreadable(file
                    + (e instanceof NoSuchFileException
                            ? " does not exist; check the path"
                            : " cannot be read (" + e + ")"));
        }
    }

    private static TandemException unreadable(String problem) {
        return TandemException.refused("BAD_SCRIPT", problem);
    }
}
