FROM ({others})
QUALIFY row_number() OVER (PARTITION BY {key} ORDER BY _loaded DESC) = 1
