"""The accounts that log in together."""

PUPILS = 120
PASSWORD = "one phrase for the class"


def write_login(number: int) -> dict[str, str]:
    return {"email": f"pupil{number}@example.com", "password": PASSWORD}
