package dev.tandem.connector.mysql;

import dev.tandem.jdbc.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** MySQL's JSON keeps a number in 64 bits. */
final class JsonNumbers {
    private static final BigInteger MOST = BigInteger.ONE.shiftLeft(Long.SIZE);
    private static final Pattern MAY_BE_LONG = Pattern.compile("[\\d.]{16}|\\d[eE][+-]?\\d{3}");

    private JsonNumbers() {}

    /** Text that is no JSON is left for the server to refuse. */
    static boolean survive(String json) {
        if (!MAY_BE_LONG.matcher(json).find()) {
            return true;
        }
        try (JsonParser parser = JsonMapper.shared().createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isNumeric() && !survives(parser.getDecimalValue(), token == JsonToken.VALUE_NUMBER_INT)) {
                    return false;
                }
            }
            return true;
        } catch (tools.jackson.core.exc.StreamConstraintsException e) {
            return false;
        } catch (JacksonException e) {
            return true;
        }
    }

    private static boolean survives(BigDecimal number, boolean whole) {
        if (whole
                && number.toBigInteger().compareTo(MOST) < 0
                && number.compareTo(BigDecimal.valueOf(Long.MIN_VALUE)) >= 0) {
            return true;
        }
        return Double.isFinite(number.doubleValue())
                && new BigDecimal(ValueText.real(number.doubleValue())).compareTo(number) == 0;
    }
}
