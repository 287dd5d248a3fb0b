-- For wrk, from serve.py. Arguments: a file of events, and the milliseconds between requests.
local requests, sent = {}, 0

function init(args)
  for event in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, event)
  end
  local pause = tonumber(args[2])
  if pause > 0 then
    delay = function() return pause end
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"requests":%d,"rate":%f,"p99_microseconds":%d,"failures":%d}',
    summary.requests, summary.requests / summary.duration * 1e6, latency:percentile(99),
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
