scores: scores.txt
files: [scores]
supports: {rows: 4, columns: 4}
