@import dev.semel.console.view.*
@import java.util.List
@param Form form
@template.parts.select(form = form, name = "date_order", caption = "Date order", options = List.of("day-first", "month-first"), blank = "As the file shows")
@template.parts.select(form = form, name = "decimal_mark", caption = "Decimal mark", options = List.of("point", "comma"), blank = "As the file shows")
