package dev.tandem.schema.cross;

import dev.tandem.config.ValueSettings;
import dev.tandem.model.Dialect;

/**
 * What a translation has to know of a direction between two engines.
 *
 * @param node the one that is written to
 * @param hasGeneratedValues whether the source's rows bring the values of stored generated columns
 * @param database the schema that MySQL's database stands for
 */
public record Pairing(
        Dialect from, Dialect to, String node, ValueSettings values, boolean hasGeneratedValues, String database) {}
