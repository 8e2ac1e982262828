"""How well raters agree, on seizure annotations and on labels."""
