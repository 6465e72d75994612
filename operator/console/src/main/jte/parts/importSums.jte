@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.importer.ImportTotals
@param java.util.List<ImportTotals.Sum> sums
@for(var sum : sums)
  @template.parts.figure(name = "Net, in " + sum.currency(), value = money(sum.captured().subtract(sum.refunded()).subtract(sum.chargedBack()), sum.currency()))
@endfor
