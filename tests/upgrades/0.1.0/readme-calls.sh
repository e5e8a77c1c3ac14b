API=http://127.0.0.1:8000/api/v1
pick() { python3 -c "import json, sys, uuid; it = json.load(sys.stdin); print($1)"; }
call() { curl -sS -w '\n' -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' "$@"; }

# Become a guest.
TOKEN=$(curl -sS -X POST $API/guests/ | pick 'it["token"]')

# Read the lesson, and find the exercise on hours and scores.
SHOWN=$(call $API/lessons/ML01.4.2/ | pick 'next(
  json.dumps({"id": str(uuid.uuid4()), "question": q["id"], "variant": q["variant"]})[1:-1]
  for q in it["questions"] if q["key"] == "hours-and-scores")')

# Answer it: "correct":true, and then the worked solution.
call $API/answers/ -d "{$SHOWN"', "response": {"slope": "9", "intercept": "33", "mse": "8"}}' | cut -c -200

# It is due again in two days. Progress says what to learn next.
call $API/review/cards/
call $API/progress/

# Send a report, and read it at http://127.0.0.1:8000/admin/feedback/report/
call $API/tell-us/ -d '{"lesson": "ML01.4.2", "message": "The springs made it click."}'
