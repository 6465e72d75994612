@param String name
@param String value
<div><dt>${name}</dt><dd>${value}</dd></div>
