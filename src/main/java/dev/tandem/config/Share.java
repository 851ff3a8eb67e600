package dev.tandem.config;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of several runs that compare or copy the same tables together. They are numbered from 0, and n/n is another name for 0/n. */
public record Share(int index, int count) {
    public static final Share ALL = new Share(0, 1);

    private static final Pattern FORM = Pattern.compile("(\\d{1,4}) */ *([1-9]\\d{0,3})");

    public static Optional<Share> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int index = Integer.parseInt(parts.group(1));
        int count = Integer.parseInt(parts.group(2));
        return index > count ? Optional.empty() : Optional.of(new Share(index % count, count));
    }

    /** Empty for the whole. */
    public String label() {
        return count == 1 ? "" : index + "/" + count;
    }
}
