package dev.semel.database;

import static org.jdbi.v3.core.generic.GenericTypes.findGenericParameter;
import static org.jdbi.v3.core.generic.GenericTypes.getErasedType;

import dev.semel.common.Json;
import dev.semel.common.RawJson;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.ColumnMapper;
import org.jdbi.v3.core.mapper.ColumnMapperFactory;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jspecify.annotations.Nullable;

/** How rows become objects: a record takes the columns named like its components, and any other type takes one column. */
final class RowMappers {
    private static final ClassValue<RowMapper<?>> FOR_RECORDS = new ClassValue<>() {
        @Override
        protected RowMapper<?> computeValue(Class<?> type) {
            return new Remembering<>(ConstructorMapper.of(type));
        }
    };

    /** Jdbi would match the columns to the components by reflection for each query, which costs more than a small query. */
    private record Remembering<T>(RowMapper<T> general, Map<List<String>, RowMapper<T>> byColumns)
            implements RowMapper<T> {
        Remembering(RowMapper<T> general) {
            this(general, new ConcurrentHashMap<>());
        }

        @Override
        public RowMapper<T> specialize(ResultSet results, StatementContext context) throws SQLException {
            ResultSetMetaData described = results.getMetaData();
            List<String> columns = new ArrayList<>();
            for (int column = 1; column <= described.getColumnCount(); column++) {
                columns.add(described.getColumnLabel(column));
            }
            RowMapper<T> known = byColumns.get(columns);
            if (known == null) {
                known = general.specialize(results, context);
                byColumns.put(columns, known);
            }
            return known;
        }

        @Override
        public T map(ResultSet results, StatementContext context) throws SQLException {
            return specialize(results, context).map(results, context);
        }
    }

    private RowMappers() {}

    static Jdbi configure(Jdbi jdbi) {
        return jdbi.setTemplateEngine(TemplateEngine.NOP)
                .registerColumnMapper(Instant.class, converting(OffsetDateTime.class, OffsetDateTime::toInstant))
                .registerColumnMapper(BigInteger.class, RowMappers::wholeNumber)
                .registerColumnMapper(Currency.class, converting(String.class, Currency::getInstance))
                .registerColumnMapper((ColumnMapperFactory) (type, config) -> json(type));
    }

    /** A component that is a record, a list of records or a map is a column of JSON, unless it is marked {@code @Nested}. */
    private static Optional<ColumnMapper<?>> json(Type type) {
        if (type == RawJson.class || type instanceof TypeVariable) {
            return Optional.of(converting(String.class, RawJson::new));
        }
        Class<?> element = getErasedType(findGenericParameter(type, List.class).orElse(type));
        return element.isRecord() || element == Map.class
                ? Optional.of(converting(String.class, json -> Json.read(json, type)))
                : Optional.empty();
    }

    static <T> ResultIterable<T> map(Query query, Class<T> type) {
        return type.isRecord() ? query.map(FOR_RECORDS.get(type)).map(type::cast) : query.mapTo(type);
    }

    /** The driver's {@code getObject} gives a {@link BigDecimal} only for a column of the type numeric. */
    private static @Nullable BigInteger wholeNumber(ResultSet results, int column, StatementContext context)
            throws SQLException {
        BigDecimal value = results.getBigDecimal(column);
        return value == null ? null : value.toBigIntegerExact();
    }

    private static <C, T> ColumnMapper<T> converting(Class<C> stored, Function<C, T> conversion) {
        return (results, column, context) -> Optional.ofNullable(results.getObject(column, stored))
                .map(conversion)
                .orElse(null);
    }
}
