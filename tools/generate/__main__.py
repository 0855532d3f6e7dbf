from . import generated

for path, text in generated():
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
