SELECT job_id, id, usd, input_tokens, output_tokens
FROM costs
