package dev.tandem.spi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a look at a node found.
 *
 * @param identity the same for two nodes that are one database
 * @param sortOrder the same for two nodes that sort text alike
 * @param user the role that the job logs in as
 * @param owners the roles that own the job's tables
 * @param roles every role, and whether the job's user may act as it
 * @param product the server's name; two of one dialect may still spell a definition differently
 * @param logsGeneratedValues whether the log holds the values of stored generated columns
 * @param stride the keys that the server generates, where one setting decides that for all tables
 * @param countedTables those of the job's tables that generate their keys
 */
public record Inspection(
        List<Finding> findings,
        String identity,
        String sortOrder,
        String user,
        Set<String> owners,
        Map<String, Boolean> roles,
        RoleFixes roleFixes,
        String product,
        boolean logsGeneratedValues,
        Optional<Stride> stride,
        List<String> countedTables) {

    public Inspection with(List<Finding> more) {
        return new Inspection(
                Stream.concat(findings.stream(), more.stream()).toList(),
                identity,
                sortOrder,
                user,
                owners,
                roles,
                roleFixes,
                product,
                logsGeneratedValues,
                stride,
                countedTables);
    }

    /** Words the findings that come from comparing two nodes' roles. */
    public interface RoleFixes {
        Finding missing(String role);

        Finding notGranted(String role);
    }
}
