description: A language model, which is shown the board and asked for each shot
recorded: true
address: http://127.0.0.1:8080/v1
model: local
api_key: ${oc.env:MODEL_KEY}
temperature: 1.0
