package dev.tandem.config;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of the processes that run a copy job together. To the repository it is a job of its own.
 *
 * @param job the name of the whole job
 * @param runId the same for all attempts at one run, and another for the next run; empty if the user gives none
 */
public record CopyShare(String job, Share share, String runId) {
    /** No job's own name has this form. */
    private static final Pattern NAME = Pattern.compile("(.+)@(\\d+)of(\\d+)");

    /** The share that has this {@link #name}, if it is one. */
    public static Optional<CopyShare> named(String name, String runId) {
        Matcher parts = NAME.matcher(name);
        return !parts.matches()
                ? Optional.empty()
                : Share.parse(parts.group(2) + "/" + parts.group(3))
                        .map(share -> new CopyShare(parts.group(1), share, runId));
    }

    public String name() {
        return job + "@" + share.index() + "of" + share.count();
    }
}
