"""evdev codes, named as on a US keyboard."""

ROWS = {2: "1234567890", 16: "qwertyuiop", 30: "asdfghjkl", 44: "zxcvbnm"}

KEYS = {name: first + i for first, row in ROWS.items() for i, name in enumerate(row)} | {
    "Escape": 1,
    "minus": 12,
    "equal": 13,
    "BackSpace": 14,
    "Tab": 15,
    "Return": 28,
    "ctrl": 29,
    "shift": 42,
    "comma": 51,
    "period": 52,
    "slash": 53,
    "space": 57,
    "CapsLock": 58,
    "F9": 67,
    "F12": 88,
    "Home": 102,
    "Up": 103,
    "PageUp": 104,
    "Left": 105,
    "Right": 106,
    "End": 107,
    "Down": 108,
    "PageDown": 109,
    "Delete": 111,
}

BUTTONS = {"left": 0x110, "right": 0x111}
