package dev.semel.system.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonChangesTest {
    private final ObjectMapper json = new ObjectMapper();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a":1}             | {"a":1,"b":2}     | ''
            {"a":1}             | {"a":2}           | /a was 1 and is 2
            {"a":1}             | {"a":"1"}         | /a was 1 and is "1"
            {"a":1}             | {"a":null}        | /a was 1 and is null
            {"a":null}          | {}                | /a is gone
            {"a":[1]}           | {"a":[1,2]}       | /a was [1] and is [1,2]
            {"a":[{"b":1}]}     | {"a":[{"b":2}]}   | /a/0/b was 1 and is 2
            {"free":[1]}        | {"free":[2,3]}    | ''
            {"free":1}          | {"free":"1"}      | /free was 1 and is "1"
            {"free":[{"b":1}]}  | {"free":[{}]}     | /free/0/b is gone
            """)
    void namesWhatWasLostOrChanged(String before, String after, String change) throws JsonProcessingException {
        assertThat(String.join("; ", JsonChanges.between(json.readTree(before), json.readTree(after), "/free")))
                .isEqualTo(change);
    }
}
