package dev.tandem.model;

/** What MySQL takes for a date, and no calendar does. */
public final class Dates {
    private static final int LENGTH = "0000-00-00".length();

    private Dates() {}

    /** Whether a date or a timestamp has a zero for its year, month or day, or a day that its month lacks. */
    public static boolean isNoDay(String value) {
        if (value.length() < LENGTH || value.charAt(4) != '-' || value.charAt(7) != '-' || value.endsWith("BC")) {
            return false;
        }
        int year = Integer.parseInt(value, 0, 4, 10);
        int month = Integer.parseInt(value, 5, 7, 10);
        return year == 0
                || month < 1
                || month > 12
                || !java.time.YearMonth.of(year, month).isValidDay(Integer.parseInt(value, 8, LENGTH, 10));
    }
}
